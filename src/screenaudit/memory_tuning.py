"""The garbage collector's settings, for processes that are wholly screenaudit's."""

import atexit
import gc

# Allocations. An audit holds a million small objects, and the default scans them for seconds.
COLLECT_AFTER = 200_000


def collect_rarely() -> None:
    gc.set_threshold(COLLECT_AFTER)
    atexit.register(gc.freeze)  # Nor need they be scanned on the way out.
