"""Schemathesis against every route, as an admin and with IDs that exist."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from screenaudit.service.actions.accounts import ENDED
from tests.service.sites import ended
from tests.service.test_rounds import ROUND

EXAMPLES = 4  # For each route and mode; a route with a body gets four times as many.


@pytest.fixture(scope="module")
def fuzzed(make_site):
    with make_site() as site, pytest.MonkeyPatch.context() as patch:
        ids = site.world() | {"number": 1, "name": "results.json"}
        admin = site.client("admin@acme")
        ids["round_id"] = admin.post("/audits", json=ROUND).json()["id"]
        assert ended(admin, f"/audits/{ids['round_id']}")["state"] == "waiting"
        patch.setattr(site.service.workers, "dispatch", lambda: None)  # What is submitted waits.
        yield site, ids


@pytest.mark.filterwarnings("ignore:Do not use the `random` module")  # Schemathesis does.
def test_no_request_gets_a_server_error_or_an_undescribed_reply(fuzzed, tmp_path, monkeypatch):
    site, ids = fuzzed
    monkeypatch.chdir(tmp_path)  # It keeps a cache in the current folder.
    schema = schemathesis.openapi.from_asgi("/api/v1/openapi.json", site.app)
    operations = [found.ok() for found in schema.get_all_operations()]
    succeeded = set()
    for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
        for mode in GenerationMode:
            if mode is GenerationMode.POSITIVE or operation.body or operation.query:
                _fuzz(site, ids, operation, mode, succeeded)
    assert len(succeeded) > 0.75 * len(operations)


def _fuzz(site, ids, operation, mode, succeeded):
    if operation.path.endswith(("/round", "/scores")):
        ids = ids | {"audit_id": ids["round_id"]}

    @settings(
        max_examples=EXAMPLES * (4 if operation.body else 1),
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode), st.sampled_from([True, True, True, False]))
    def fuzz(case, real):
        for part in (case.path_parameters, case.body) if real else ():
            if isinstance(part, dict):
                part |= {key: ids[key] for key in part.keys() & ids.keys()}
        ends_its_session = operation.path.endswith("/sessions/current")
        secret = (site.sign_in if ends_its_session else site.secret)("admin@acme")
        response = case.call(headers={"Authorization": f"Bearer {secret}"})
        case.validate_response(response, checks=CHECKS)
        assert ENDED.encode() not in response.content  # Or routes would only refuse a stranger.
        if response.status_code < 300:
            succeeded.add(operation.label)

    fuzz()


checks.load_all_checks()
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
