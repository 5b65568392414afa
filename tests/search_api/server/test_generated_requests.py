"""schemathesis against the OpenAPI description."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.search import SITE
from tests.support.server import OPERATOR

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def test_answers_are_as_described_and_never_a_server_error(client, monkeypatch):
    # No worker runs, so generated addresses are only queued. Any fetch would need a child process, and fail here.
    monkeypatch.delattr("operations.processes.start")
    operations = [
        found.ok() for found in schemathesis.openapi.from_url(f"{client.base_url}/openapi.json").get_all_operations()
    ]
    assert len(operations) > 30
    for operation in operations:

        @given(operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
        @settings(max_examples=15, suppress_health_check=list(HealthCheck))
        def check(case):
            if case.path == "/api/classify":  # the one route that fetches by itself gets a page that is held
                case.body = {"url": f"{SITE}cat"}
            case.call_and_validate(headers=OPERATOR, checks=CHECKS)

        check()
