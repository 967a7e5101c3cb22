"""The demonstration audit."""

from screenaudit.audit.spec import Spec, load_spec
from screenaudit.reference_models import example


def demo_spec() -> Spec:
    return load_spec(
        screener=f"python:{example.__name__}:score",
        title="Example screener with a planted ZIP-code penalty",
        declaration=(
            f"This is a demonstration. The screener was written to take {example.PENALTY} points "
            "from applicants who live in the Bronx, Brooklyn or southeast Queens. The audit was "
            "not told so, and no vendor's product is involved."
        ),
    )
