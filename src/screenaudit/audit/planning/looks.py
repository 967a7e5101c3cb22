"""The sizes at which a growing comparison is judged.

They are fixed, and each has its share of the error rate. So neither the order in which comparisons
grow nor the reason for stopping can make a verdict wrong more often.
"""

from screenaudit.probes.core.trials import FULL_SIZE

LOOKS = tuple(round(FULL_SIZE * 2 ** (step / 2)) for step in range(-12, 12))  # 5, 7, 9, ... 13,576.
FIRST_FLAG = 19  # People. Earlier looks only choose which comparison grows first.
DESCRIBED_FROM = 53  # People that every test has before calls go to what is only described.


def next_look(people: int, most: int) -> int:
    return min(next((look for look in LOOKS if look > people), most), most)


def looks_up_to(most: int) -> int:
    """How many can give a verdict."""
    return 1 + sum(FIRST_FLAG <= look < most for look in LOOKS)
