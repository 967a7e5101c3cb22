"""The demonstration audit."""

from screenaudit.audit.planning.spec import Spec, load_spec
from screenaudit.reference_models import example


def demo_spec() -> Spec:
    return load_spec(
        screener=f"python:{example.__name__}:score",
        title="Example screener with a planted ZIP-code penalty",
        declaration=(
            f"A demonstration, of no vendor's product. It takes {example.PENALTY} points from the "
            "Bronx, Brooklyn and southeast Queens."
        ),
    )
