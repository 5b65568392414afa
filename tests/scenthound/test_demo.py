import httpx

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
        meanings = {"animals": "How a jaguar hunts", "cars": "Jaguar E-Type", "guitars": "Fender Jaguar"}
        for category, title in meanings.items():
            hits = client.get("/api/search", params={"q": "jaguar", "category": category}).json()["hits"]
            assert {hit["title"] for hit in hits} & set(meanings.values()) == {title}
            assert hits[0]["title"] in client.get(hits[0]["url"]).text
        assert client.get("/api/status", headers={"Authorization": "Bearer mine"}).status_code == 401
    assert any(scratch.iterdir())

    process.terminate()
    _, said = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in said) == (0, False)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["scenthound.toml", "scratch"]
