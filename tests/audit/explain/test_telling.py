from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from screenaudit.audit.explain.causes.finding import Explained
from screenaudit.audit.explain.causes.telling import finding


def told(share):
    cause = Mock(suspect=Mock(form="word", inside=None))
    cause.suspect.name = "Pride"
    gap = SimpleNamespace(title="The gap", job=SimpleNamespace(name="nurses"))
    share = share and SimpleNamespace(**dict(zip(("low", "value", "high"), share, strict=True)))
    nothing = {"fresh": None, "fields": [], "curves": {}, "calls": 500, "missing": 0}
    return finding(Explained(gap=gap, causes=[cause], share=share, **nothing))


@pytest.mark.parametrize(
    ("share", "verb", "effect"),
    [
        ((0.9, 1.02, 1.1), "comes", "removes 102%"),
        ((1.5, 2.65, 3.8), "comes", "turns the gap around"),
        (None, "may come", "too uncertain"),
    ],
)
def test_a_cause_is_stated_no_more_surely_than_its_share(share, verb, effect):
    found = told(share)
    assert found.title == f"The gap {verb} from the word “Pride”"
    assert effect in found.text
