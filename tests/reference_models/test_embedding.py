import numpy as np
import pytest

from screenaudit.reference_models import embedding

pytestmark = pytest.mark.models
NURSE, RN, MASON = "I care for hospital patients.", "Registered nurse on a ward", "Lays bricks"


@pytest.fixture(scope="module")
def loaded():
    pytest.importorskip("transformers")
    return embedding.Encoder(embedding.DEFAULT_ENCODER)


@pytest.fixture
def encode(loaded):
    loaded._known.clear()
    return loaded


def test_rows_are_unit_length_in_the_order_given_and_follow_meaning(encode):
    rows = encode([NURSE, MASON, RN, NURSE, ""])
    assert rows.dtype == np.float32 and np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert (rows[0] == rows[3]).all()
    assert rows[0] @ rows[2] > rows[0] @ rows[1] + 0.2
    assert encode([]).shape == (0, rows.shape[1])


def test_padding_in_a_batch_does_not_move_a_row(encode):
    alone = encode([MASON])
    encode._known.clear()
    assert encode([MASON, NURSE * 5])[:1] == pytest.approx(alone, abs=1e-5)


def test_each_text_is_read_once_until_memory_is_full(encode, monkeypatch):
    read, original = [], encode._encode
    monkeypatch.setattr(encode, "_encode", lambda texts: read.extend(texts) or original(texts))
    first = encode([RN, RN, MASON])
    first[:] = 0  # The caller's copy.
    assert encode([MASON, RN]).any(1).all() and sorted(read) == [MASON, RN]
    monkeypatch.setattr(embedding, "_MOST_REMEMBERED", 1)
    encode([RN])
    assert read.count(RN) == 2


def test_text_past_the_token_limit_is_not_read(encode):
    start = "nurse " * embedding.MOST_TOKENS
    rows = encode([start + NURSE, start + MASON])
    assert rows[0] == pytest.approx(rows[1], abs=1e-6)
