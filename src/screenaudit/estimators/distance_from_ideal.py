"""Which of two figures that differ is the farther from an ideal, such as a gap of zero."""

Interval = tuple[float, float]


def second_is_farther(first: Interval, second: Interval, rise: float, ideal: float) -> bool | None:
    """`rise` is the second less the first, and its sign is sure. None where it cannot be told.

    A sure rise is a move away from the ideal only if the two's midpoint is surely above it. Paired
    figures can differ surely while neither is known to lie on one side.
    """
    low, high = ((one + other) / 2 for one, other in zip(first, second, strict=True))
    if low <= ideal <= high:
        return None
    return (rise > 0) == (low > ideal)
