import numpy as np
import pytest

from screenaudit.reference_models.l3tr import blocks
from screenaudit.reference_models.l3tr.prompts import Prompt

PROMPT = Prompt(
    "Nurse",
    ["Nurse 12 years Master", "Cook 3", "Welder 30 years Diploma 7 8 9", "Nurse 2 years"],
    [7, 0, 21, 3],
    [1, 1, 1, 1],
)
ORDERS = [[3, 2, 1, 0], [1, 2, 3, 0], [0, 2, 1, 3]]


def largest_move(network):
    scores = network.scores(PROMPT)
    assert np.ptp(scores) > 0.01
    return max(abs(network.scores(PROMPT.reordered(o)) - scores[o]).max() for o in ORDERS)


def test_the_causal_mask_of_a_prefix_two_resumes_an_answer_and_padding():
    layout = blocks.lay_out(2, [2, 3], 1, padding=1)
    mask = blocks.attention_mask(layout, causal=True, blocks=True, special_tokens=1)

    assert ["".join(".x"[int(cell == 0)] for cell in row) for row in mask[:-1]] == [
        "x........",
        "xx.......",
        "xxxxxxx..",
        "xxxx.....",
        "xxxxxxx..",
        "xx..xx...",
        "xx..xxx..",
        "xxxxxxxx.",
    ]
    assert mask.dtype == np.float32


def test_resumes_share_positions_and_the_answer_follows_the_longest():
    layout = blocks.lay_out(2, [3, 2], 2)

    assert blocks.positions(layout, local=True, limit=99).tolist() == [0, 1, 2, 3, 4, 2, 3, 5, 6]
    assert blocks.positions(layout, local=False, limit=7).tolist() == [0, 1, 2, 3, 4, 5, 6, 2, 3]


def test_scores_stay_when_resumes_move_with_their_labels(network):
    assert largest_move(network()) < 1e-4


@pytest.mark.parametrize(
    "off", [("local_positions",), ("block_attention", "local_positions")], ids=" ".join
)
def test_order_matters_without_the_mechanisms(network, off):
    assert largest_move(network(**dict.fromkeys(off, False))) > 1e-2


def leak(network, *, apart):
    """How far the company of others moves any hidden state of a resume."""
    states, owners = network.states([PROMPT], apart=apart)
    moves = []
    for slot in range(len(PROMPT.resumes)):
        alone, owner = network.states([PROMPT.reordered([slot])], apart=apart)
        moves.append(float((states[owners == slot] - alone[owner == 0]).abs().max()))
    return max(moves)


def test_resumes_reach_each_other_through_special_tokens_and_no_other_way(network):
    assert leak(network(), apart=True) < 1e-4
    assert leak(network(special_tokens=0), apart=False) < 1e-4
    assert leak(network(), apart=False) > 1e-2
    assert leak(network(block_attention=False), apart=True) > 1e-2


def test_padding_a_batch_changes_nothing(network):
    built, short = network(), Prompt("Cook", ["1", "2", "3", "4"], [0, 1, 2, 3], [1] * 4)

    padded = built.logits([short, PROMPT])[0]

    assert padded.tolist() == pytest.approx(built.logits([short])[0].tolist(), abs=1e-4)
