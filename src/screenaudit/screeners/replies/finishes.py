"""Why a language model stopped writing. Only a reason known to be good lets its text count."""

import json

from screenaudit.exchange import Ending

_REASONS: dict[Ending, str] = {
    "complete": "stop end_turn stop_sequence eos eos_token end complete completed word",
    "truncated": "length max_tokens max_output_tokens model_length limit continuation "
    "model_context_window_exceeded",
    "refused": "content_filter content_filtered refusal guardrail_intervened sensitive safety "
    "recitation prohibited_content spii blocklist model_armor image_safety image_recitation "
    "image_prohibited_content",
}
_ENDINGS = {reason: ending for ending, reasons in _REASONS.items() for reason in reasons.split()}
# Asked again, the model would call the tool again.
TOOL_CALLS = ("tool_calls", "function_call", "tool_use")


def ending_of(reason: object, text: str) -> Ending:
    """Where the server gives no reason, a JSON object that closes shows that the text is whole."""
    if reason in (None, ""):
        return "complete" if _is_an_object(text) else "failed"
    return _ENDINGS.get(str(reason).lower(), "failed")


def _is_an_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
