import time


def until(condition, seconds=300):
    start = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, "It never happened."
        time.sleep(min(0.03 + waited / 5, 1))  # Asking takes time from what is awaited.
    return found
