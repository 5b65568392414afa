import logging
import re
import time

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from operations.settings import load_settings
from operations.tokens import operator_token, token_file
from preprocessor.errors import InvalidInput
from search_api.app import create_app
from search_api.guards.access import SESSION_SECONDS, Access
from search_api.guards.gate import MAX_BODY_BYTES
from search_api.guards.rates import MAX_GUESSES, WINDOW_SECONDS, Rates, client_of
from search_api.monitoring import JsonFormatter
from search_api.server import MAX_HEAD_BYTES
from tests.support.jaguars import SECRET
from tests.support.server import OPERATOR, TOKEN, served, sign_in

# Every other route must refuse a visitor. Add to this list only what anyone may see.
PUBLIC = {
    "GET /",
    "GET /pages/{id}",
    "GET /directory",
    "GET /directory/{name:path}",
    "GET /help",
    "GET /docs",
    "GET /feed.atom",
    "GET /opensearch.xml",
    "GET /robots.txt",
    "GET /sign-in",
    "POST /sign-in",
    "GET /static",
    "GET /openapi.json",
    "GET /healthz",
    "GET /api/search",
    "GET /api/suggest",
    "GET /api/categories",
    "GET /api/pages/{id}",
    "GET /api/pages/{id}/similar",
}


def every_route(collection):
    routes = iter_route_contexts(create_app(collection).app.routes)
    return {f"{method} {route.path}" for route in routes for method in (route.methods or {"GET"}) - {"HEAD"}}


def guarded_routes(collection):
    routes = every_route(collection)
    assert routes > PUBLIC
    return [re.sub(r"\{.*?\}", "1", route).split() for route in sorted(routes - PUBLIC)]


def via(address):
    return {"X-Forwarded-For": address}


def test_every_route_is_public_on_purpose_or_needs_the_token(client, shelf):
    forged = {"Cookie": f"{Access(TOKEN, Rates(0)).cookie}={Access('another', Rates(0)).new_session()}"}
    for method, path in guarded_routes(shelf.collection):
        for headers in ({}, forged):
            answer = client.request(method, path, content="{", headers=headers | {"Content-Type": "application/json"})
            if path.startswith("/console"):
                assert answer.headers["location"].startswith("/sign-in"), path
            else:
                assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer"), path
        assert client.request(method, path, headers={"Authorization": "Bearer wrong"}).status_code == 401, path


def test_a_session_changes_nothing_without_its_own_csrf_value(client, shelf):
    earlier = sign_in(client)
    own = sign_in(client)
    for method, path in guarded_routes(shelf.collection):
        for data in ({}, earlier, {"csrf": "é"}) if method != "GET" else ():
            assert client.request(method, path, data=data).status_code == 403, path
    assert client.post("/api/reindex", headers={"X-CSRF-Token": own["csrf"]}).status_code == 202
    assert client.post("/console/sign-out", data=own).status_code == 303
    assert client.get("/api/status").status_code == 401


def test_the_description_marks_the_routes_that_need_the_token(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            assert ("security" in operation) == (f"{method.upper()} {path}" not in PUBLIC), path


def test_a_session_holds_on_any_server_with_the_token_until_it_expires(client, collection, monkeypatch):
    cookie = client.post("/sign-in", data={"token": f" {TOKEN}\n"}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    sent = {"Cookie": cookie.partition(";")[0]}
    with served(collection) as twin, served(collection, token="a-new-token") as changed:
        assert [other.get("/api/status", headers=sent).status_code for other in (twin, changed)] == [200, 401]
    later = time.time() + SESSION_SECONDS + 5
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(later))
    assert client.get("/api/status").status_code == 401


def test_sign_in_returns_only_to_this_site(client):
    assert (
        client.get("/console/thesaurus?start=a").headers["location"] == "/sign-in?next=/console/thesaurus%3Fstart%3Da"
    )
    for place in ("//b.test", "/\\b.test", "https://b.test", "/\t/b.test", "/?q=owl"):
        answer = client.post("/sign-in", data={"token": TOKEN, "next": place})
        assert answer.headers["location"] == (place if "owl" in place else "/console")
    assert client.post("/sign-in", data={"token": TOKEN}, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_guessing_is_throttled_for_each_client_by_form_and_header_together(client):
    guesser = via("192.0.2.1")
    for number in range(MAX_GUESSES // 2):
        assert client.post("/sign-in", data={"token": f"é{number}"}, headers=guesser).status_code == 401
        assert client.get("/api/search", headers=guesser | {"Authorization": f"Bearer {number}"}).status_code == 401
    refused = client.post("/sign-in", data={"token": TOKEN}, headers=guesser)
    assert (refused.status_code, "retry-after" in refused.headers, "set-cookie" in refused.headers) == (
        429,
        True,
        False,
    )
    assert client.get("/api/status", headers=guesser | OPERATOR).status_code == 429
    assert client.get("/api/search", headers=guesser).status_code == 200
    assert client.get("/api/status", headers=via("192.0.2.2") | OPERATOR).status_code == 200


def test_the_rate_limit_is_for_each_client_and_spares_direct_loopback(shelf):
    def statuses(client, headers, path="/api/search"):
        return [client.get(path, headers=headers).status_code for _ in range(3)]

    with served(shelf.collection, rate_limit=2) as client:
        assert statuses(client, via("192.0.2.1")) == statuses(client, via("192.0.2.2")) == [200, 200, 429]
        assert statuses(client, via("127.0.0.1, 192.0.2.1"), "/") == [429] * 3  # the first hop is the client's own word
        assert statuses(client, {}) == statuses(client, via("192.0.2.1") | OPERATOR) == [200] * 3
        assert statuses(client, via("192.0.2.1"), "/healthz") == [200] * 3
    with served(shelf.collection, rate_limit=2, trusted_proxies=[]) as client:
        assert [client.get("/", headers=via(f"192.0.2.{last}")).status_code for last in range(3)] == [200, 200, 429]


def test_a_limit_ends_with_its_minute():
    now = 0
    rates = Rates(1, lambda: now)
    rates.count_request("a")
    now = WINDOW_SECONDS - 10
    with pytest.raises(HTTPException) as refusal:
        rates.count_request("a")
    assert refusal.value.headers == {"Retry-After": "10"}
    now = WINDOW_SECONDS
    rates.count_request("a")


def test_addresses_of_one_subscriber_count_as_one_client():
    assert client_of("2001:db8::1") == client_of("2001:db8::ffff:2") != client_of("2001:db8:0:1::1")
    assert client_of("::ffff:192.0.2.1") == client_of("192.0.2.1") != client_of("::ffff:192.0.2.2")


def test_a_large_body_is_refused_with_or_without_a_length(operator):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        answer = operator.post("/api/crawls", content=content)
        assert (answer.status_code, answer.json()["status"]) == (413, 413)


def test_endless_headers_end_the_connection(client):
    with pytest.raises(httpx.TransportError):
        client.get("/healthz", headers={"X-Padding": "a" * 4 * MAX_HEAD_BYTES})
    assert client.get("/healthz").status_code == 200


def test_private_pages_are_for_operators_and_stay_out_of_caches(client, shelf):
    private, public = shelf.ids[SECRET], shelf.ids["cat"]
    paths = ["/?q=secret", "/feed.atom?q=secret", "/directory/animals", "/directory", f"/pages/{private}"]
    paths += ["/api/search?q=secret", "/api/suggest?q=takeo", f"/api/pages/{private}", f"/api/pages/{public}/similar"]
    for path in paths:
        visitor, operator = client.get(path), client.get(path, headers=OPERATOR)
        assert ("takeover" in visitor.text, "takeover" in operator.text) == (False, True), path
        assert operator.headers["cache-control"] == "private, no-store"
        assert "Cookie" in visitor.headers["vary"]


def test_every_answer_carries_the_policy(client):
    for path in ("/", "/docs", "/api/search", "/missing", "/api/status", "/static/logo.svg"):
        headers = client.get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_cors_is_closed_unless_set(client, shelf):
    def allowed(client, origin):
        return client.get("/api/search", headers={"Origin": origin}).headers.get("access-control-allow-origin")

    assert allowed(client, "https://b.test") is None
    with served(shelf.collection, cors_origins="https://b.test/") as opened:
        assert [allowed(opened, origin) for origin in ("https://b.test", "https://c.test")] == ["https://b.test", None]


def test_the_log_holds_no_token_cookie_or_query(shelf, caplog):
    caplog.set_level(logging.INFO, "search_api")
    with served(shelf.collection, access_log=True) as client:
        csrf = sign_in(client)["csrf"]
        client.get("/api/search?q=embarrassing", headers=OPERATOR)
    log = "\n".join(map(JsonFormatter().format, caplog.records))
    assert '"path":"/api/search","status":200' in log
    assert not any(secret in log for secret in (TOKEN, csrf, "embarrassing"))


@pytest.mark.parametrize("passed_on", ["", "/find/it"])
def test_links_keep_a_proxys_prefix_whether_or_not_it_is_passed_on(shelf, passed_on):
    with served(shelf.collection, public_url="https://search.test/find/it/") as client:
        signed = client.post(f"{passed_on}/sign-in", data={"token": TOKEN})
        assert signed.headers["location"] == "/find/it/console"
        assert "Path=/find/it;" in signed.headers["set-cookie"] and "Secure" in signed.headers["set-cookie"]
        session = {"Cookie": signed.headers["set-cookie"].partition(";")[0]}
        for path in (
            "/",
            "/?q=jaguar",
            "/directory/animals",
            "/docs",
            "/console",
            "/console/categories/cars",
            "/missing",
        ):
            text = client.get(passed_on + path, headers=session).text
            links = re.findall(r'(?:href|src|action|data-suggest)="(/[^"]*)"', text)
            assert links and all(link.startswith("/find/it/") for link in links), path
        assert client.get(f"{passed_on}/static/site.css").status_code == 200
        assert "https://search.test/find/it/?q={searchTerms}" in client.get(f"{passed_on}/opensearch.xml").text
        assert client.get(f"{passed_on}/openapi.json").json()["servers"] == [{"url": "/find/it"}]


def test_the_token_file_is_kept_closed_and_made_again_when_empty(collection):
    token, file = operator_token(collection), token_file(collection)
    file.chmod(0o644)
    assert (operator_token(collection), file.stat().st_mode & 0o777) == (token, 0o600)
    file.write_text("\r\n")
    assert len(operator_token(collection)) == len(token)


@pytest.mark.parametrize(
    ("name", "value"),
    [("token", "é"), ("token", "a\nb"), ("public_url", "/search"), ("trusted_proxies", "10.0.0.1, x")],
)
def test_a_bad_server_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"SCENTHOUND_{name.upper()}", value)
    with pytest.raises(InvalidInput, match=name):
        load_settings()
