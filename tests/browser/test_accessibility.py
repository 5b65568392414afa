import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.server import OPERATOR

VISITORS = ["/", "/?q=ledger", "/?q=jaguar&view=grouped", "/?q=jaguer", "/pages/1", "/directory", "/directory/animals"]
VISITORS += ["/help", "/docs", "/missing", "/sign-in"]
OPERATORS = ["", "/start", "/crawls", "/crawls/1", "/categories", "/categories/cars", "/review/cars", "/thesaurus"]
OPERATORS += ["/addresses?url=https://a.test/cat", "/export"]


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_no_page_has_a_violation_or_scrolls_sideways(visit, address, width, scheme):
    page = visit(address, viewport={"width": width, "height": 800}, color_scheme=scheme, extra_http_headers=OPERATOR)
    page.request.post("/api/crawls", data={"seeds": ["a.test"]})
    page.request.post("/api/thesaurus", data={"lines": "puma, cougar"})
    found = []
    for path in [*VISITORS, *(f"/console{path}" for path in OPERATORS)]:
        assert page.goto(path).ok == (path != "/missing")
        violations = Axe().run(page).response["violations"]
        found += [(path, each["id"], each["nodes"][0]["html"]) for each in violations]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append((path, "too wide"))
    assert found == []
