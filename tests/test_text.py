import pytest

from screenaudit.text import whole_text


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("\ufeffZoë 😀", "\ufeffZoë 😀"),
        ("\ud83d\ude00", "😀"),
        ("a\ud83d5 \ude00b\ud83d", "a\ufffd5 \ufffdb\ufffd"),
    ],
)
def test_halves_of_a_pair_are_joined_or_replaced_and_their_neighbors_kept(text, whole):
    assert whole_text(text) == whole
