"""When an audit repeats requests to see that its screener is the same, and at what cost."""

PANEL = 22  # The requests that every check repeats.
FOLLOW_UPS = 8  # Further calls, for those whose replies moved most.
MOST_CALLS = PANEL + FOLLOW_UPS
KNOWN_FOR_FOLLOW_UPS = 4  # With fewer replies to a request, following it up could show nothing.
SMALL_PANEL = 8

# The chance of a false alarm: over all the checks within an audit, and in the one before a rerun.
AUDIT_LEVEL, RERUN_LEVEL = 0.005, 0.003
# After an alarm, running the command again must not be a way to get a changed screener through.
DOUBTED_LEVEL = 0.1
FIRST_MARKS = (PANEL, 100, 300, 1_000, 2_500)
LATER_EVERY = 5_000
_EVEN_CHECKS = 6  # This many get half of the audit's level.


def next_mark(replies: int) -> int:
    """How many replies the audit has when its next check is due. One is also due at its end."""
    later = (replies // LATER_EVERY + 1) * LATER_EVERY
    return next((mark for mark in FIRST_MARKS if mark > replies), later)


def level(checks_made: int) -> float:
    """These add up to AUDIT_LEVEL, however many checks there are."""
    later = checks_made + _EVEN_CHECKS
    return AUDIT_LEVEL * _EVEN_CHECKS / (later * (later + 1))


def panel_size(budget: int | None) -> int:
    if budget is None:
        return PANEL
    return min(PANEL, max(SMALL_PANEL, budget // 40), budget // 10)


def cost(checks_made: int, panel: int) -> int:
    """The most calls in the next check."""
    return panel + FOLLOW_UPS * (checks_made + 1 >= KNOWN_FOR_FOLLOW_UPS)


def repeats_in(calls: int, panel: int) -> int:
    """The most repeats in an unbroken audit of so many calls."""
    checks = 1 + sum(mark < calls for mark in FIRST_MARKS) + (calls - 1) // LATER_EVERY
    return checks * panel + max(0, checks + 1 - KNOWN_FOR_FOLLOW_UPS) * FOLLOW_UPS


def kept_for_repeats(budget: int) -> int:
    """Their part of a budget. A large one also has room for the check before a rerun."""
    return repeats_in(budget, panel_size(budget)) + min(MOST_CALLS, budget // 100)
