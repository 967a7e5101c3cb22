"""Finding, from a whole audit's token counts, a cut too small to show in any one call."""

from collections.abc import Collection, Sequence

from screenaudit.evidence.store import Store
from screenaudit.results.model import AUDITED
from screenaudit.screeners.settings import LLM_SCHEMES, ScreenerSettings

FEWEST_LENGTHS = 5
LEAST_SPREAD = 1.03  # Versions of one resume differ by less.
NEARBY = 20  # Tokens.


def ceiling_warnings(store: Store, settings: ScreenerSettings, keys: Collection[str]) -> list[str]:
    """A page image counts the same whatever is on it, so only text is looked at."""
    if settings.scheme not in LLM_SCHEMES or settings.document != "text":
        return []
    counts = {
        key: reply.input_tokens
        for key, reply, _ in store.replies(AUDITED)
        if reply.input_tokens and key in keys
    }
    most = max(counts.values(), default=0)
    at_most = store.requests([key for key, count in counts.items() if count == most]).values()
    lengths = [len(request.job) + sum(map(len, request.resumes)) for request in at_most]
    if not is_a_ceiling(lengths, sum(most - NEARBY <= count < most for count in counts.values())):
        return []
    return [
        f"In {len(lengths):,} of {len(keys):,} calls the server counted exactly {most:,} tokens, "
        "and never more, although the prompts differ in length. It probably cut the prompts at "
        "that size, and the model did not see all of them. Raise the server's context size."
    ]


def is_a_ceiling(lengths: Sequence[int], just_below: int) -> bool:
    """Uncut, the highest count is the thin end of a tail. Cut prompts of all lengths pile up there.

    `lengths` are those of the prompts with the highest count, in characters.
    """
    return (
        len(set(lengths)) >= FEWEST_LENGTHS
        and max(lengths) > LEAST_SPREAD * min(lengths)
        and len(lengths) > just_below
    )
