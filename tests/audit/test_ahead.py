import threading

import pytest

from screenaudit.audit.running.ahead import Ahead


def test_items_are_made_while_the_block_waits_and_keep_their_order():
    made, third = [], threading.Event()

    def items():
        for number in range(1, 7):
            made.append(number)
            if number == 3:
                third.set()
            yield number

    ahead = Ahead(items())
    with ahead.making(3):
        assert third.wait(60)
    assert made == [1, 2, 3]
    assert list(ahead) == [1, 2, 3, 4, 5, 6]


def test_an_error_in_making_one_is_not_lost():
    begun = threading.Event()

    def items():
        begun.set()
        yield 1 / 0

    with pytest.raises(ZeroDivisionError), Ahead(items()).making(1):
        assert begun.wait(60)
