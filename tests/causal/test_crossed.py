import pytest

from tests.audit.planted import audit, fit, measure, years


def long_careers_stating_sex(job, resume):
    return fit(job, resume) - 8 * ("Female" in resume and years(resume) >= 15)


def test_a_crossed_audit_says_whose_penalty_is_largest(tmp_path):
    results = audit(
        long_careers_stating_sex, tmp_path, probes=["paths"], attributes=["sex"], people=300
    )
    found = measure(results, "most_affected", "Female")
    assert found.verdict is None and found.details["confirmed"]
    assert found.details["effect"] == "direct"
    assert found.details["subgroup"].startswith("experience in years is 1")
    assert found.value == pytest.approx(-8, abs=1.5)
    assert any(finding.probe == "affected" for finding in results.findings)
