import gzip
import hashlib
import io
import shutil
import ssl
import subprocess
import zipfile

import pytest

from arpm_bench.data import catalogue, limits
from arpm_bench.data.describing import inventory
from arpm_bench.data.loading import load
from arpm_bench.data.readers.opening import read_text
from arpm_bench.data.remote import http_download, upstream
from arpm_bench.data.remote.download_cache import downloads_folder
from arpm_bench.data.source import Source
from arpm_bench.errors import UnavailableError
from arpm_bench.locations import DATASETS, cache_folder
from tests.data import loopback
from tests.data.decoded import rows
from tests.data.loopback import PAGE, cut_off, whole

BODY = b"x,class\n1,a\n2,b\n3,a\n"
ROWS = [[1, "a"], [2, "b"], [3, "a"]]
HEART = "libsvm/binary/heart"


def remote(address, body=BODY, file="mine.csv"):
    return Source(url=f"{address}/{file}", checksum=hashlib.sha256(body).hexdigest())


def cached_files():
    return [path for path in cache_folder().rglob("*") if path.is_file()]


def as_libsvm(table):
    return "".join(
        f"{row[-1]} {' '.join(f'{i}:{value}' for i, value in enumerate(row[:-1], 1))}\n" for row in table
    ).encode()


def fetch(*names):
    return list(inventory.fetch([Source(name=name) for name in names]))


def test_a_url_is_downloaded_once(server):
    server.script["*"] = [whole(BODY)]
    assert rows(load(remote(server.url))) == rows(load(remote(server.url))) == ROWS
    assert server.requests == ["/mine.csv"]


@pytest.mark.parametrize("file", ["mine.csv", "mine.csv.gz"])
def test_the_checksum_is_that_of_the_file_whatever_the_transfer_encoding(server, file):
    packed = gzip.compress(BODY, mtime=0)
    server.script["*"] = [whole(packed, headers=[("Content-Encoding", "gzip")])]
    assert rows(load(remote(server.url, packed if file.endswith(".gz") else BODY, file))) == ROWS


def test_a_redirect_is_followed(server):
    server.script = {"/mine.csv": [whole(b"", 302, [("Location", "/new")])], "/new": [whole(BODY)]}
    assert rows(load(remote(server.url))) == ROWS


@pytest.mark.parametrize("failure", [cut_off(BODY), whole(PAGE), whole(b"busy", 503), lambda request: None])
def test_a_passing_failure_is_retried(server, failure):
    server.script["*"] = [failure, failure, whole(BODY)]
    assert rows(load(remote(server.url))) == ROWS


@pytest.mark.parametrize(
    ("answer", "message", "attempts"),
    [
        (cut_off(BODY), "cut off", 3),
        (whole(PAGE), "the server sent a web page", 3),
        (whole(BODY + b"4,b\n"), "expected the checksum sha256:.* the file has changed", 3),
        (whole(b"busy", 503), "status 503", 3),
        (whole(PAGE, 404), "status 404", 1),
    ],
)
def test_a_lasting_failure_is_named_and_leaves_nothing(server, answer, message, attempts):
    server.script["*"] = [answer]
    with pytest.raises(UnavailableError, match=f"{server.url}/mine.csv: .*{message}"):
        load(remote(server.url))
    assert len(server.requests) == attempts
    assert cached_files() == []


@pytest.mark.parametrize("answer", [loopback.silent, loopback.stalled])
def test_a_silent_host_is_waited_for_once(server, monkeypatch, answer):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", server.url)
    monkeypatch.setenv("ARPM_BENCH_TIMEOUT", "0.3")
    server.script["*"] = [answer]
    results = fetch("bank", "splice", "iris")
    assert [result.outcome for result in results] == ["unavailable"] * 3
    assert all("did not answer for 0.3 s" in result.message for result in results)
    assert len(server.requests) <= 1
    assert ["a moment ago" in result.message for result in results] == [False, True, True]


def test_offline_fails_once_for_a_host_and_spares_other_hosts(server, nowhere, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", nowhere)
    first, second = fetch("bank", "splice")
    assert "no connection to 127.0.0.1" in first.message
    assert ("a moment ago" in first.message, "a moment ago" in second.message) == (False, True)
    assert "ARPM_BENCH_MIRROR to a folder or URL that holds libsvm/binary/splice" in second.message
    server.script["*"] = [whole(BODY)]
    assert rows(load(remote(server.url))) == ROWS


def test_an_endless_body_stalls_or_meets_the_size_limit(server, monkeypatch):
    server.script["*"] = [loopback.endless]
    with monkeypatch.context() as patch:
        patch.setattr(http_download, "STALL_FACTOR", 0.002)
        with pytest.raises(UnavailableError, match=r"stalled: under 1,000 bytes came in 0\.03 s"):
            load(remote(server.url))
    monkeypatch.setattr(limits, "MAX_BYTES", 20)
    with pytest.raises(UnavailableError, match="over the limit"):
        load(remote(server.url))


def test_a_download_that_keeps_moving_is_not_cut_off(server, monkeypatch, tmp_path):
    def slowly(request):
        whole(b"", length=60 * 1000)(request)
        for _ in range(60):
            request.server.closing.wait(0.005)
            request.wfile.write(b"x" * 1000)

    server.script["*"] = [slowly]
    monkeypatch.setattr(http_download, "STALL_FACTOR", 0.002)
    http_download.download(f"{server.url}/large", tmp_path / "large", lambda path: None)
    assert (tmp_path / "large").stat().st_size == 60 * 1000


def test_an_emptied_cached_file_is_fetched_again_or_named_and_kept(server, nowhere):
    server.script["*"] = [whole(BODY)]
    load(remote(server.url))
    (cached,) = cached_files()
    cached.write_bytes(b"")
    with pytest.raises(UnavailableError, match="no connection") as error:
        load(remote(nowhere))
    assert f"{cached} is damaged" in str(error.value)
    assert cached_files() == [cached]
    assert rows(load(remote(server.url))) == ROWS
    assert cached.read_bytes() == BODY


def test_a_password_and_a_token_stay_out_of_messages(nowhere):
    with pytest.raises(UnavailableError, match="no connection") as error:
        load(remote(nowhere.replace("//", "//me:secret@"), file="mine.csv?token=secret"))
    assert "secret" not in str(error.value)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_refused_certificate_is_explained_and_never_accepted(nowhere, monkeypatch, tmp_path):
    pem = tmp_path / "own.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=own"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with loopback.serving(tmp_path, tls) as site:
        site.script["*"] = [whole(BODY)]
        monkeypatch.setenv("ARPM_BENCH_MIRROR", site.url)
        with pytest.raises(UnavailableError, match=r"refused: self.signed certificate.*ARPM_BENCH_MIRROR"):
            load(Source(name="bank"))
        assert site.requests == []
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    with loopback.serving(tmp_path, tls) as site:
        site.script["*"] = [whole(BODY)]
        assert rows(load(remote(site.url))) == ROWS


def test_a_server_without_tls_is_not_blamed_on_its_certificate(server):
    with pytest.raises(UnavailableError, match=r"secure connection to \S+ failed \(\[SSL"):
        load(remote(server.url.replace("http", "https")))


def test_a_bad_timeout_is_named(server, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_TIMEOUT", "soon")
    with pytest.raises(UnavailableError, match='ARPM_BENCH_TIMEOUT is "soon"'):
        load(remote(server.url))


def test_fetch_confirms_reordered_rows_and_refuses_a_changed_one(server, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", server.url)
    table = rows(load(Source(name="heart")))[::-1]
    sound = as_libsvm(table)
    table[0][0] += 0.001
    server.script[f"/{HEART}"] = [whole(as_libsvm(table)), whole(PAGE), whole(sound)]
    changed, page = fetch("heart", "heart")
    assert (changed.outcome, page.outcome, cached_files()) == ("differs", "differs", [])
    assert "1 of the 270 shipped rows have no match within 0.0001" in changed.message
    assert "a web page" in page.message
    assert fetch("heart") == [inventory.Fetched("ok", "heart: shipped; upstream holds the same 270 rows")]


def test_without_a_mirror_the_catalogues_addresses_are_used(server, monkeypatch):
    monkeypatch.delenv("ARPM_BENCH_MIRROR")
    contents = catalogue.contents()
    monkeypatch.setitem(contents.sites, "libsvm/", f"{server.url}/sets/")
    monkeypatch.setitem(contents.archives, "keel/appendicitis.dat", f"{server.url}/appendicitis.zip")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("appendicitis.dat", read_text(DATASETS / "appendicitis.csv.gz"))
    server.script["/appendicitis.zip"] = [whole(packed.getvalue())]
    server.script["/sets/binary/heart"] = [whole(as_libsvm(rows(load(Source(name="heart")))))]
    assert [result.outcome for result in fetch("heart", "appendicitis")] == ["ok", "ok"]
    assert (downloads_folder() / HEART).is_file()


def test_addresses_are_quoted():
    address = upstream.address(catalogue.contents().sets["indian"].upstream.files[0], catalogue.contents())
    assert address.endswith(
        "/machine-learning-databases/00225/Indian%20Liver%20Patient%20Dataset%20(ILPD).csv"
    )


def test_a_mirror_works_as_a_folder_a_url_or_a_copied_cache(mirror, nowhere, monkeypatch, tmp_path):
    digests = []
    with loopback.serving(mirror) as site:
        for index, location in enumerate([mirror, site.url, mirror.as_uri(), tmp_path / "0" / "downloads"]):
            monkeypatch.setenv("ARPM_BENCH_MIRROR", str(location))
            monkeypatch.setenv("ARPM_BENCH_CACHE", str(tmp_path / str(index)))
            digests.append([load(Source(name=name)).digest for name in ("indian", "svmguide4", "openml:61")])
    assert digests == [digests[0]] * 4
    assert "/openml/61/iris.arff" in site.requests


def test_an_unhashed_file_is_judged_by_its_values_and_not_its_bytes(mirror, server, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", server.url)
    lines = (mirror / "libsvm/binary/fourclass").read_bytes().splitlines()
    for body, message in [(lines[:-1], "N is 861, not 862"), ([*lines[:-1], b"1 1:0 2:0"], "other values")]:
        server.script["*"] = [whole(b"\n".join(body))]
        with pytest.raises(UnavailableError, match=message):
            load(Source(name="fourclass"))
    server.script["*"] = [whole(b"\r\n".join(line.removeprefix(b"+") for line in lines))]
    assert load(Source(name="fourclass")).X.shape == (862, 2)
