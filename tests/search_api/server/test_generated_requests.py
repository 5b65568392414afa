"""schemathesis against the OpenAPI description."""

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.jaguars import jaguars
from tests.support.search import SITE
from tests.support.server import OPERATOR, served

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def description(tmp_path_factory):
    """No worker runs, so generated addresses are only ever queued."""
    with served(jaguars(tmp_path_factory.mktemp("generated")).collection) as client:
        yield schemathesis.openapi.from_url(f"{client.base_url}/openapi.json")


@pytest.fixture(autouse=True)
def no_fetching(monkeypatch):
    """Every fetch happens in a child process, so a route that tried one would answer 500."""
    monkeypatch.delattr("operations.processes.start")


schema = schemathesis.pytest.from_fixture("description")


@schema.parametrize()
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
def test_answers_are_as_described_and_never_a_server_error(case):
    if case.path == "/api/classify":  # the one route that fetches by itself gets a page that is held
        case.body = {"url": f"{SITE}cat"}
    case.call_and_validate(headers=OPERATOR, checks=CHECKS)
