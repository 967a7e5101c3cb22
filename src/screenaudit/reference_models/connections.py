"""What the baselines' connections share: the size of a batch, and the making of an identity."""

import hashlib
import json
from typing import Any

from screenaudit.screeners.secrecy import choices
from screenaudit.screeners.settings import TUNING_KEYS, ScreenerSettings, public_settings

FREE_BATCH = 200  # Where calls cost nothing, losing a batch in a crash costs nothing.


def identifying(settings: ScreenerSettings) -> dict[str, Any]:
    """Without the keys that may change between the runs of one audit."""
    public = public_settings(settings)
    return {key: value for key, value in public.items() if key not in TUNING_KEYS} | choices(
        settings
    )


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
