import tomllib
from importlib.resources import files
from urllib.parse import urlsplit

import httpx

from scenthound.demo.web import open_web
from tests.support.server import address_in


def test_the_demo_tells_three_jaguars_apart_and_leaves_nothing(scenthound, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "scenthound.toml").write_text("not even TOML")
    scenthound.env |= {
        "TMPDIR": str(scratch),
        "SCENTHOUND_DATABASE_URL": f"sqlite:///{tmp_path}/mine.db",
        "SCENTHOUND_PROXY": "not an address",
        "SCENTHOUND_TOKEN": "mine",
    }
    process = scenthound.start("demo", "--port", 0)
    with httpx.Client(base_url=address_in(process.stdout), timeout=60) as client:
        assert client.get("/api/search").json()["total"] >= 100
        for category in ("animals", "cars", "guitars"):
            own = tomllib.loads(files("scenthound.demo").joinpath(f"topics/{category}.toml").read_text())["articles"]
            hits = client.get("/api/search", params={"q": "jaguar", "category": category}).json()["hits"]
            # No example mentions a jaguar. What is learned varies a little if the sites' usual ports are taken.
            assert sum(hit["title"] in own for hit in hits) >= max(2, len(hits) - 1)
            assert hits[0]["title"] in client.get(hits[0]["url"]).text
        assert client.get("/api/status", headers={"Authorization": "Bearer mine"}).status_code == 401
    assert any(scratch.iterdir())

    process.terminate()
    _, said = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in said) == (0, False)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["scenthound.toml", "scratch"]


def test_the_sites_keep_their_addresses_unless_those_are_taken(monkeypatch):
    with open_web() as first, open_web() as second:
        assert set(first.homes).isdisjoint(second.homes)
    port = urlsplit(second.homes[0]).port  # one that is known to be free
    monkeypatch.setattr("scenthound.demo.web.FIRST_PORT", port)
    with open_web() as again:
        assert again.homes[0] == second.homes[0]
