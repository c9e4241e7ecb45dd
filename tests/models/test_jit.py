import numba

from arpm_bench.models import jit


def test_a_function_that_cannot_be_cached_compiles_in_memory():
    namespace = {}
    exec("def double(x): return 2 * x", namespace)  # No source file, so numba finds no cache folder.
    compiled = jit.kernel(namespace["double"])
    assert compiled(21) == 42
    assert compiled.signatures == [(numba.int64,)]
