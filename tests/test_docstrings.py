"""What `help()` shows of the public names is complete, and its examples are true."""

import doctest
import inspect
import re

import pytest

import arpm_bench

NAMES = [name for name in arpm_bench.__all__ if name != "InputError"]


@pytest.mark.parametrize("name", NAMES)
def test_every_parameter_is_described(name):
    public = getattr(arpm_bench, name)
    headings = re.findall(r"(?m)^\*{0,2}([\w, ]+?)(?: : .*)?$", inspect.getdoc(public))
    described = {word for heading in headings for word in heading.split(", ")}
    assert set(inspect.signature(public).parameters) - described == set()


@pytest.mark.parametrize("name", NAMES)
def test_the_example_is_true(name, tmp_path, monkeypatch, shared_worker):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(getattr(arpm_bench, name).__doc__, {}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried
    assert not failed
