import pytest

pytest.importorskip("torch")

from screenaudit.reference_models.shield import opening, training
from tests.reference_models.shield.stand_ins import WordEncoder


@pytest.fixture
def word_encoder(monkeypatch):
    for module in (opening, training):
        monkeypatch.setattr(module, "load_encoder", lambda name: WordEncoder())
    monkeypatch.setattr(opening, "load_guard", lambda model, weights: None)
    monkeypatch.setattr(training, "train_guard", lambda model, **_: {})
