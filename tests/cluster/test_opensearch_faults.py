"""An OpenSearch that is busy, away, or behind TLS and a login."""

import base64
import subprocess
import sys
from importlib.util import find_spec

import pytest
import trustme

from indexer import opensearch_client
from preprocessor.errors import Unavailable
from store import indexes
from tests.support.opensearch import Proxy
from tests.support.postgres import require

PAGES = {"a": "fox one", "b": "fox two", "c": "fox three"}


def names(collection):
    with collection.database.read() as connection:
        return [row.name for row in indexes.every(connection)]


def failing_first_item(request, status, kind):
    *_, rest = request.body.split(b"\n", 2)
    answer = request.forward(rest)[1] if rest else {"items": []}
    return 200, {"errors": True, "items": [{"index": {"status": status, "error": {"type": kind}}}, *answer["items"]]}


def test_a_429_is_waited_out_and_only_refused_items_are_sent_again(shelf, proxy):
    sent = []

    def refuse(request):
        if "_bulk" not in request.path:
            return None
        sent.append(request.body.count(b"\n") // 2)
        if len(sent) == 1:
            return 429, {"error": {"type": "circuit_breaking_exception"}}
        return failing_first_item(request, 429, "rejected_execution_exception") if len(sent) == 2 else None

    proxy.intercept = refuse
    shelf.add(PAGES)
    assert (sent, shelf.search("fox").total) == ([3, 3, 1], 3)


@pytest.mark.parametrize(
    ("status", "kind", "error"),
    [
        (429, "rejected_execution_exception", Unavailable),
        (503, "unavailable_shards_exception", Unavailable),
        (400, "mapper_parsing_exception", OSError),
    ],
)
def test_a_failed_item_keeps_its_change_waiting(shelf, proxy, monkeypatch, status, kind, error):
    monkeypatch.setattr(opensearch_client, "BACK_OFF_SECONDS", (0, 0))
    monkeypatch.setattr(opensearch_client, "BULK_BYTES", 1)
    proxy.intercept = lambda request: "_bulk" in request.path and failing_first_item(request, status, kind)
    with pytest.raises(error):
        shelf.add(PAGES)
    assert shelf.collection.index.status().lag == 3
    proxy.intercept = lambda request: None
    assert shelf.search("fox").total == 3


def test_no_outage_is_taken_for_a_lost_index(shelf, machine, proxy):
    shelf.add(PAGES)
    assert shelf.search("fox").total == 3
    before = names(shelf.collection)
    shelf.add({"d": "fox four"}, indexed=False)
    for answer, error in [
        (None, Unavailable),
        ((503, {"error": {"type": "cluster_block_exception"}}), Unavailable),
        ((502, "<h1>Bad gateway</h1>"), Unavailable),
        ((200, {"_shards": {"total": 2, "failed": 1}}), Unavailable),
        ((404, "<h1>No such route</h1>"), OSError),
        ((200, "<h1>Welcome</h1>"), OSError),
        ((401, "Unauthorized"), OSError),
    ]:
        proxy.down, proxy.intercept = answer is None, lambda request, answer=answer: answer
        for step in (shelf.collection.index.drain, shelf.search, machine("just started").search):
            with pytest.raises(error):
                step()
    proxy.intercept = lambda request: None
    shelf.collection.index.catch_up()
    assert (shelf.search("fox").total, names(shelf.collection)) == (4, before)


def test_tls_is_verified_and_the_login_is_sent_but_never_shown(shelf, scenthound, tmp_path):
    shelf.add(PAGES)
    scenthound.env["SCENTHOUND_DATA"] = str(shelf.collection.settings.data)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    login = "Basic " + base64.b64encode(b"hound:hunter2/@").decode()

    def search(status, **settings):
        scenthound.env |= {f"SCENTHOUND_OPENSEARCH_{name.upper()}": str(value) for name, value in settings.items()}
        run = scenthound("search", "fox", status=status)
        assert "hunter2" not in run.stderr and run.stderr.count("\n") == status
        return run.stdout + run.stderr

    with Proxy(authority.issue_cert("127.0.0.1")) as secure:
        secure.intercept = lambda request: request.headers["Authorization"] != login and (401, "Unauthorized")
        assert "certificate is not trusted" in search(1, url=secure.url.replace("//", "//hound:hunter2@"))
        assert "refused the login" in search(1, ca_file=tmp_path / "ca.pem")
        assert "3 results" in search(0, url=secure.url, user="hound", password="hunter2/@")
        assert "an address is like" in search(1, url="https://hound:hunter2/@127.0.0.1")


def test_a_move_without_the_address_or_the_extra_changes_nothing(scenthound, collection):
    require(find_spec("opensearchpy"), "needs the cluster extra")
    without_extra = "import sys; sys.modules['opensearchpy'] = None; from scenthound.cli import main; main()"
    command = [sys.executable, "-c", without_extra, "reindex", "--engine", "opensearch"]
    run = subprocess.run(command, env=scenthound.env, capture_output=True, text=True)
    assert run.returncode == 1 and "scenthound[cluster]" in run.stderr and "Traceback" not in run.stderr
    error = scenthound("reindex", "--engine", "opensearch", status=1).stderr
    assert "SCENTHOUND_OPENSEARCH_URL" in error
    assert not any(name.startswith("opensearch") for name in names(collection))
