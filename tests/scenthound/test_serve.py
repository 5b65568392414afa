import json
import os
import signal
import socket
import stat
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.support.command import wait_until
from tests.support.server import OPERATOR, TOKEN, address_in
from tests.support.site import Site, tree


@pytest.fixture
def site():
    with closing(Site(tree(12))) as opened:
        yield opened


def total(address, q):
    return httpx.get(f"{address}/api/search", params={"q": q}, timeout=60).json()["total"]


def children(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/children")
    return {int(pid) for path in threads for pid in path.read_text().split()}


def is_free(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) != 0


def test_a_posted_crawl_is_run_by_a_worker_and_sigterm_stops_all(scenthound, site, tmp_path):
    process = scenthound.start("serve", "--port", 0)
    address = address_in(process.stderr)
    file = tmp_path / "data" / "token"
    assert str(file) in process.stderr.readline()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    token = file.read_text().strip()
    with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=60) as client:
        posted = client.post("/api/crawls", json={"seeds": [site.url], "delay": 0})
        assert (posted.status_code, posted.json()["state"]) == (202, "queued")
        wait_until(lambda: client.get(posted.headers["location"]).json()["state"] == "finished")
    assert total(address, "word7") == 1

    process.terminate()
    _, log = process.communicate(timeout=60)  # returns once no child holds the pipe either
    assert process.returncode == 0
    assert token not in log
    assert [(line["path"], line["status"]) for line in map(json.loads, log.splitlines())] == [("/api/crawls", 202)]


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="finds the worker through /proc")
def test_a_dead_worker_is_replaced(scenthound):
    scenthound.env["SCENTHOUND_TOKEN"] = TOKEN
    process = scenthound.start("serve", "--port", 0)
    address = address_in(process.stderr)
    (worker,) = wait_until(lambda: children(process))
    wait_until(lambda: os.getpriority(os.PRIO_PROCESS, worker) > os.getpriority(os.PRIO_PROCESS, process.pid))
    os.kill(worker, signal.SIGKILL)
    job = httpx.post(f"{address}/api/reindex", headers=OPERATOR, timeout=60).json()
    wait_until(lambda: httpx.get(f"{address}/api/jobs/{job['id']}", headers=OPERATOR).json()["state"] == "finished")
    assert not (scenthound.folder / "data" / "token").exists()


def test_a_port_in_use_is_one_line_before_any_crawling(scenthound, site):
    scenthound.env["SCENTHOUND_PORT"] = str(site.port)
    for command in (["serve"], ["crawl", site.url, "--serve"], ["demo", "--port", site.port]):
        (line,) = scenthound(*command, status=1).stderr.splitlines()
        assert f"port {site.port}: Address already in use" in line
    assert not site.requests


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_crawl_serves_afterwards_and_its_server_ends_with_it(scenthound, site, sent, status):
    scenthound.env["SCENTHOUND_PORT"] = "0"
    process = scenthound.start("crawl", site.url, "--delay", 0, "--serve")
    address = address_in(process.stderr)
    assert address_in(process.stderr) == address  # "Still serving"
    assert total(address, "word7") == 1
    process.send_signal(sent)
    process.communicate(timeout=60)
    assert process.returncode == status
    assert is_free(address)


def test_a_failed_crawl_stops_serving(scenthound, site):
    scenthound.env["SCENTHOUND_PORT"] = "0"
    said = scenthound("crawl", f"{site.url}/missing", "--scope", "prefix", "--max-depth", 0, "--serve", status=1).stderr
    assert "No seed could be fetched" in said
    assert is_free(address_in(said.splitlines()))
