import pytest
from matplotlib.text import Text

from screenaudit.report.drawing import canvas


@pytest.mark.parametrize("align", ["left", "center", "right"])
def test_an_unmeasured_label_is_drawn_as_matplotlib_would_draw_it(align, monkeypatch):
    def drawn():
        chart = canvas.Canvas(60)
        for place, text in enumerate(["Women", "", "<b> & -0.25"]):
            chart.text(100.5, 10 + 12.5 * place, text, align=align, colour=canvas.RUST)
        return chart.svg()

    ours = drawn()
    monkeypatch.setattr(canvas, "_Label", Text)
    assert ours == drawn() and ours.count("<text") == 2
