"""Who attends to whom, and at which position. Both kinds of backbone share this.

A prompt is a prefix (the task and the job), one block for each resume, and for a language model an
answer block.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PREFIX, ANSWER, PADDING = -1, -2, -3
# A boolean mask would be added to the attention logits as 0 and 1, and hide nothing.
_HIDDEN = np.float32(-1e30)


class Layout(NamedTuple):
    owner: NDArray[np.int64]  # For each token, its resume's slot or one of the constants above.
    offset: NDArray[np.int64]  # Its place within its block.


def lay_out(prefix: int, resumes: Sequence[int], answer: int, padding: int = 0) -> Layout:
    """Each argument is a length in tokens."""
    lengths = [prefix, *resumes, answer, padding]
    owners = [PREFIX, *range(len(resumes)), ANSWER, PADDING]
    return Layout(np.repeat(owners, lengths), np.concatenate([np.arange(n) for n in lengths]))


def attention_mask(
    layout: Layout, *, causal: bool, blocks: bool, special_tokens: int
) -> NDArray[np.float32]:
    """An additive mask, with a row for each token that attends."""
    owner, size = layout.owner, layout.owner.size
    sees = np.tri(size, dtype=bool) if causal else np.ones((size, size), bool)
    if blocks:
        in_resume = owner >= 0
        sees &= (owner[:, None] == owner) | (owner == PREFIX) | (owner[:, None] == ANSWER)
        # Later resumes as well as earlier ones: a causal triangle here would give away the order.
        sees |= (in_resume & (layout.offset < special_tokens))[:, None] & in_resume
    sees &= owner != PADDING
    return np.where(sees, np.float32(0), _HIDDEN)


def positions(layout: Layout, *, local: bool, limit: int) -> NDArray[np.int64]:
    """`limit` is the number of positions that the backbone has."""
    owner, offset = layout
    prefix = np.count_nonzero(owner == PREFIX)
    if local:
        after_resumes = prefix + offset[owner >= 0].max() + 1
        start = np.select([owner >= 0, owner == ANSWER], [prefix, after_resumes])
        return np.where(owner == PADDING, 0, start + offset)
    # A long list overruns an encoder's positions, and then counts on from the prefix again.
    running = np.arange(owner.size)
    return np.where(running < limit, running, prefix + (running - prefix) % (limit - prefix))
