"""docker-compose.yml's own commands and variables, as plain processes that share no folder."""

import re
import shlex
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.command import Command, wait_until
from tests.support.pages import html
from tests.support.server import OPERATOR, TOKEN, address_in
from tests.support.site import page
from tests.support.topics import Writer

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"


def services(places, **variables):
    """Compose's `${NAME:-otherwise}` and `${NAME:+if set}` are filled in, and its hosts become loopback addresses."""

    def fill(found):
        name, sign, text = found.groups()
        value = variables.get(name, "")
        return (value or text) if sign == "-" else (value and text)

    text = re.sub(r"\$\{(\w+):([-+])([^}]*)\}", fill, COMPOSE.read_text())
    for named, local in (places | {"--host 0.0.0.0": "--host 127.0.0.1 --port 0"}).items():
        assert named in text
        text = text.replace(named, local)
    return yaml.safe_load(text)["services"]


@pytest.fixture
def container(tmp_path):
    """Starts a service's command in a new folder."""
    commands = []

    def start(service):
        commands.append(command := Command(tmp_path / str(len(commands))))
        command.folder.mkdir()
        command.env |= {name: value or "" for name, value in service["environment"].items()}
        return command.start(*shlex.split(service["command"]))

    yield start
    for command in commands:
        command.stop_all()


def client_of(server):
    return httpx.Client(base_url=address_in(server.stderr), headers=OPERATOR, timeout=60, trust_env=False)


def test_with_no_variables_one_service_does_everything(container, site, tmp_path):
    [service] = [each for each in services({}).values() if "profiles" not in each]
    with client_of(container(service)) as api:
        api.headers["Authorization"] = "Bearer " + (tmp_path / "0/data/token").read_text().strip()
        api.post("/api/crawls", json={"seeds": [site({"/": page("otters")}).url], "delay": 0}).raise_for_status()
        wait_until(lambda: api.get("/api/search?q=otter").json()["total"])


@pytest.mark.postgresql
def test_the_cluster_crawls_learns_and_searches_through_outages(container, site, proxy, postgres, database_url):
    places = {"postgresql://scenthound@postgres/scenthound": database_url, "http://opensearch:9200": proxy.url}
    cluster = services(places, CLUSTER_PASSWORD="unused", SCENTHOUND_TOKEN=TOKEN)
    assert [name for name, service in cluster.items() if "ports" in service] == ["scenthound"]
    server = container(cluster["scenthound"])
    workers = [container(cluster["worker"]) for _ in range(2)]

    writer, topics = Writer(), ["birds", "cars", "music", "law"] * 15
    routes = {f"/{number}": html("A page", f"<p>{writer.text(topic)}</p>") for number, topic in enumerate(topics)}
    web = site(routes | {"/": page("home", *routes)}, wait=0.05)
    birds = [web.url + path for path in list(routes)[::4]]

    with client_of(server) as api:

        def found(**query):
            return api.get("/api/search", params={"limit": 100, **query}).json()

        def assert_away():
            answer = api.get("/api/search?q=page")
            assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")

        def await_end(job):
            wait_until(lambda: api.get(f"/api/jobs/{job}").json().get("state") in ("finished", "failed"), 120)
            assert api.get(f"/api/jobs/{job}").json()["state"] == "finished"

        crawl = api.post("/api/crawls", json={"seeds": [web.url], "delay": 0, "connections_per_host": 1}).json()["id"]
        wait_until(lambda: found()["total"])
        postgres.stop()
        try:
            assert_away()
            assert len(web.asked) < len(routes)
        finally:
            postgres.start()
        proxy.down = True
        wait_until(lambda: len(set(web.asked)) > len(routes), 120)
        assert_away()
        proxy.down = False
        await_end(crawl)
        assert sorted(hit["url"] for hit in found()["hits"]) == sorted(web.url + path for path in web.routes)

        await_end(api.post("/api/categories", json={"name": "birds", "examples": birds[:6]}).json()["id"])
        members = {hit["url"] for hit in found(q="page", category="birds")["hits"]}
        assert len(members & set(birds)) >= 12 and len(members - set(birds)) <= 2
    assert [process.poll() for process in (server, *workers)] == [None] * 3
