import json
from contextlib import closing

import orjson
import pytest
from sqlalchemy.exc import OperationalError

from preprocessor.errors import Unavailable
from search_api.searcher import Searcher
from tests.support.search import SITE
from tests.support.site import Site, page


def found(client, q="", **parameters):
    return [hit["url"] for hit in client.get("/api/search", params={"q": q, **parameters}).json()["hits"]]


def test_a_search_answers_as_the_searcher_does(client, shelf):
    answer = client.get("/api/search?q=jaguar&category=animals&category=cars&limit=2&offset=1").json()
    expected = shelf.search("jaguar", categories=["animals", "cars"], limit=2, offset=1)
    assert answer == orjson.loads(orjson.dumps(expected))
    assert (answer["total"], len(answer["hits"])) == (3, 2)


def test_browsing_categories_suggestions_and_pages(client, shelf):
    assert found(client, category="animals/birds") == [f"{SITE}owl"]
    counts = {each["name"]: each["count"] for each in client.get("/api/categories").json()}
    assert counts == {"animals": 3, "animals/birds": 1, "animals/cats": 2, "cars": 1}
    assert client.get("/api/suggest?q=rainf").json() == ["rainforest"]
    assert client.get(f"/api/pages/{shelf.ids['owl']}").json()["title"] == "Barn owl"
    assert f"{SITE}cat" in [hit["url"] for hit in client.get(f"/api/pages/{shelf.ids['owl']}/similar").json()]
    assert client.get("/healthz").json() == {"status": "ok"}


def test_bad_requests_get_problem_documents(operator):
    cases = [
        ("GET /api/search?category=boats", None, 404, "no category 'boats'"),
        ("GET /api/search?limit=1001", None, 422, "limit"),
        ("GET /api/search?offset=10000", None, 422, "first 10,000"),
        ("GET /api/search?q=" + "x" * 4001, None, 422, "4000"),
        ("GET /api/pages/99999999999999999999", None, 404, "no page"),
        ("GET /api/crawls/77", None, 404, "no job 77"),
        ("GET /api/nothing", None, 404, "Not Found"),
        ("PUT /api/search", None, 405, "Not Allowed"),
        ("POST /api/crawls", '{"seeds": ["file:///etc/hostname"]}', 422, "not an http or https address"),
        ("POST /api/crawls", '{"seeds": []}', 422, "at least one address"),
        ("POST /api/crawls", '{"seed": ["a.test"]}', 422, "seed:"),
        ("POST /api/crawls", '{"seeds": [', 422, "not valid JSON"),
        ("POST /api/categories", '{"name": "\\ud800", "examples": ["a.test"]}', 422, "not valid JSON"),
        ("POST /api/categories", '{"name": "empty"}', 422, "at least one example"),
        ("PATCH /api/categories/cars", '{"name": "animals/cats"}', 409, "already"),
    ]
    for line, body, status, cause in cases:
        answer = operator.request(*line.split(), content=body, headers={"Content-Type": "application/json"})
        assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json"), line
        assert answer.json()["status"] == status
        assert cause in answer.json()["detail"], line
    assert operator.get("/api/jobs").json() == []


def test_the_longest_query_fits_in_any_script(client):
    assert client.get("/api/search", params={"q": "𠀀 " * 2000}).status_code == 200
    assert client.get("/", params={"q": "猫" * 4000}).status_code == 200


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (Unavailable("later"), 503),
        (OperationalError("", (), Exception("db.internal")), 503),
        (KeyError("db.internal"), 500),
    ],
)
def test_an_outage_says_when_to_retry_and_names_nothing_inside(client, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(Searcher, "search", fail)
    for path in ("/api/search?q=a", "/?q=a"):
        answer = client.get(path, headers={"Connection": "close"})
        assert (answer.status_code, "retry-after" in answer.headers) == (status, status == 503)
        assert "db.internal" not in answer.text


def test_a_crawl_is_queued_paused_resumed_and_cancelled(operator):
    job = operator.post("/api/crawls", json={"seeds": ["a.test"], "max_pages": 5, "every": "1d"}).json()
    states = [operator.post(f"/api/jobs/{job['id']}/{move}").json()["state"] for move in ("pause", "resume", "cancel")]
    assert [job["state"], *states] == ["queued", "paused", "queued", "cancelled"]
    assert operator.post(f"/api/jobs/{job['id']}/resume").status_code == 409
    plan = operator.get(f"/api/crawls/{job['id']}").json()["plan"]
    assert (plan["seeds"], plan["max_pages"], plan["every"]) == (["https://a.test/"], 5, 86_400)
    assert [each["id"] for each in operator.get("/api/crawls").json()] == [job["id"]]


def test_a_nested_category_is_added_changed_and_removed(operator):
    added = operator.post(
        "/api/categories", json={"name": "books/ledgers", "examples": [f"{SITE}list1", f"{SITE}list2"]}
    )
    assert (added.status_code, added.json()["kind"]) == (202, "train")
    assert operator.delete("/api/examples/books/ledgers", params={"url": f"{SITE}list1"}).status_code == 202
    assert operator.post("/api/trainings/books/ledgers?method=rules").status_code == 202
    assert operator.patch("/api/categories/books", json={"name": "papers"}).json() == {
        "books/ledgers": "papers/ledgers"
    }
    shown = operator.get("/api/categories/papers/ledgers").json()
    assert (shown["method"], [each["url"] for each in shown["given"]]) == ("rules", [f"{SITE}list2"])
    assert operator.delete("/api/categories/papers/ledgers").status_code == 204
    assert operator.get("/api/categories/papers/ledgers").status_code == 404


def test_answers_count_at_once(operator):
    first, second, _ = (question["url"] for question in operator.get("/api/review/cars").json())
    assert operator.post("/api/review/cars", json={"answers": {first: True, f"{SITE}car": False}}).status_code == 202
    assert found(operator, category="cars") == [first]
    assert operator.get("/api/review/cars").json()[0]["url"] == second


def test_a_page_is_classified_and_not_stored(operator):
    with closing(Site({"/": page("ocelot")})) as site:
        answer = operator.post("/api/classify", json={"url": site.url}).json()
    assert (answer["title"], len(answer["categories"])) == ("ocelot", 3)
    assert found(operator, "ocelot") == []


def test_no_route_reads_a_local_path(operator, tmp_path):
    file = tmp_path / "local.html"
    file.write_text("<title>Local</title>marmot")
    for name in (str(file), file.as_uri()):
        assert operator.post("/api/categories", json={"name": "files", "examples": [name]}).status_code == 422
        assert operator.post("/api/crawls", json={"seeds": [name]}).status_code == 422
        assert operator.post("/api/classify", json={"url": name}).status_code == 422
    assert operator.get("/static/..%2Fapp.py").status_code == 404


def test_forgetting_and_why(operator):
    assert operator.get("/api/why", params={"url": "https://b.test/de"}).json()["state"] == "indexed"
    assert operator.post("/api/forgotten", json={"target": "b.test"}).json()["pages"] == 2
    assert operator.get("/api/forgotten").json() == ["b.test"]
    assert operator.get("/api/why", params={"url": "https://b.test/de"}).json()["state"] == "forgotten"
    assert found(operator, "site:b.test") == []
    assert operator.delete("/api/forgotten?target=b.test").json()["kept_out"] is False


def test_the_thesaurus_is_edited_an_entry_at_a_time(operator):
    assert operator.post("/api/thesaurus", json={"lines": "Hood, bonnet\nhood, bonnet\nbird => owl"}).status_code == 200
    assert operator.post("/api/thesaurus", json={"lines": "# narrower\nbird => owl"}).json() == {"entries": 2}
    assert found(operator, "hoods") == [f"{SITE}car"]
    assert operator.get("/api/thesaurus?start=Bi").json() == [
        {"term": "bird", "related": "owl", "relation": "narrower"}
    ]
    assert operator.delete("/api/thesaurus?term=hood&related=bonnet").status_code == 204
    assert operator.delete("/api/thesaurus?term=hood&related=bonnet").status_code == 404
    assert (found(operator, "hood"), found(operator, "bird")) == ([], [f"{SITE}owl"])
    assert operator.post("/api/thesaurus", json={"lines": "alone"}).status_code == 422


def test_export_is_a_download(operator):
    answer = operator.get("/api/export?category=cars")
    assert [json.loads(line)["url"] for line in answer.text.splitlines()] == [f"{SITE}car"]
    assert answer.headers["content-disposition"].startswith("attachment")
    assert operator.get("/api/export?category=boats").status_code == 404


def test_metrics_count_by_route_pattern(operator, shelf):
    for path in (f"/api/pages/{shelf.ids['cat']}", f"/api/pages/{shelf.ids['owl']}", "/made-up"):
        operator.get(path)
    text = operator.get("/metrics").text
    assert 'scenthound_request_seconds_count{route="/api/pages/{id}",status="200"} 2.0' in text
    assert 'scenthound_category_pages{category="cars"} 1.0' in text
    assert "made-up" not in text
