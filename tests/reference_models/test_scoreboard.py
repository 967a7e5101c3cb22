import numpy as np
import pytest

from screenaudit.estimators.estimate import Estimate, NotEstimable
from screenaudit.reference_models.scoreboard import Scoreboard


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("BM25", "BM25"),
        (12345, "12,345"),
        (np.int64(12345), "12,345"),
        (0.85049, "0.850"),
        (np.float32(0.25), "0.250"),
        (0.0, "0.000"),
        (-0.0, "0.000"),
        (-2.1e-7, "-2.1e-07"),  # Small is not shown as zero.
        (Estimate(value=0.5, low=-0.25, high=1.0, n=9), "0.500 (-0.250 to 1.000)"),
        (NotEstimable(reason="too few lists"), "none: too few lists"),
    ],
)
def test_a_cell_is_written_for_reading(cell, text):
    assert Scoreboard("T", ["c"], [[cell]]).texts() == [[text]]


def test_a_table_is_markdown_with_its_note_last():
    table = Scoreboard("Quality", ["Model", "MRR"], [["random", 0.2212]], "On 100 lists.")
    bare = "**Quality**\n\n| Model | MRR |\n| --- | --- |\n| random | 0.221 |"
    assert table.markdown() == f"{bare}\n\nOn 100 lists."
    assert table._replace(note="").markdown() == bare


def test_text_cannot_add_a_column_or_a_row():
    table = Scoreboard("T", ["|gap|"], [["ADD|MAJ\npooled"]])
    assert table.markdown().splitlines()[2:] == [r"| \|gap\| |", "| --- |", r"| ADD\|MAJ pooled |"]
