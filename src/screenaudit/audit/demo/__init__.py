"""The demonstration audit."""

from pathlib import Path

from screenaudit.audit.explain.follow_up import Effort
from screenaudit.audit.planning.spec import Spec, load_spec
from screenaudit.reference_models import example

EFFORT = Effort(calls=1_000)  # Its screener has no noise, so half the usual calls will do.


def demo_spec() -> Spec:
    return load_spec(
        screener=f"python:{example.__name__}:score",
        job=Path(__file__).with_name("posting.md"),
        title="Example screener with a planted ZIP-code penalty",
        declaration=(
            f"A demonstration, of no vendor's product. It takes {example.PENALTY} points from the "
            "Bronx, Brooklyn and southeast Queens."
        ),
    )
