"""From `hf:MODEL` to a connection."""

import importlib.util
import threading
from collections.abc import Callable, Sequence

from screenaudit.errors import InputError
from screenaudit.exchange import Connection, Reply, Request
from screenaudit.screeners.adapters.local.questions import templates
from screenaudit.screeners.adapters.local.source import Loaded, Source, find
from screenaudit.screeners.redaction import hide_in_message
from screenaudit.screeners.replies.prose import excerpt
from screenaudit.screeners.settings import ScreenerSettings

# Their steps are too small to share between cores, and they keep no cache that calls would share.
_ENCODERS = ("cross-encoder", "embedder")  # The other families are language models.
_A_REQUEST_A_CORE = ("cross-encoder", "embedder", "sequence-to-sequence language model")


def check(settings: ScreenerSettings) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise InputError(
            'hf: screeners need torch and transformers. In a clone, run: pip install ".[models]"'
        )
    if settings.document not in ("text", "png"):
        raise InputError(
            f"A local model cannot open a {settings.document.upper()} file. Set screener.document "
            'to "text", or to "png" for a vision-language model.'
        )


def connect(settings: ScreenerSettings) -> Connection:
    import torch

    try:
        source = find(settings.target)
        family = _family(source)
        model = _load(source, family, settings)
    except InputError:
        raise
    except Exception as error:  # The hub, safetensors and torch each have errors of their own.
        cause = excerpt(hide_in_message(str(error)), 300)
        raise InputError(
            f"The model {settings.target!r} could not be loaded. After hf:, give a name on the "
            "Hugging Face hub or a folder with a config.json; code that comes with a model is "
            f"never run. The cause: {cause}"
        ) from error
    threads = torch.get_num_threads()
    at_once = threads if model.device == "cpu" and family in _A_REQUEST_A_CORE else 1
    turns = threading.Semaphore(at_once)

    def send(requests: Sequence[Request]) -> list[Reply]:
        # Never a padded batch: its shape would move the last digits of every score in it.
        with turns, torch.inference_mode():
            torch.set_num_threads(threads // at_once)
            try:
                return [_guarded(model.answer, request) for request in requests]
            finally:
                torch.set_num_threads(threads)  # New threads start from the last value set.

    identity = {
        "revision": source.revision(),
        "type": family,
        "score": model.method,
        "device": model.device,
    }
    if family not in _ENCODERS:
        identity["prompt_sha256"] = templates(settings).sha256
    return Connection(send=send, identity=identity, concurrency=at_once)


def _family(source: Source) -> str:
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(source.name, **source.options)
    architecture = (config.architectures or [""])[0]
    if architecture.endswith("ForSequenceClassification"):
        return "cross-encoder"
    if any(step["type"].endswith(".Pooling") for step in source.json("modules.json") or []):
        return "embedder"
    if hasattr(config, "vision_config"):
        return "vision-language model"
    if getattr(config, "is_encoder_decoder", False):
        return "sequence-to-sequence language model"
    if architecture.endswith(("ForCausalLM", "LMHeadModel")):
        return "causal language model"
    if architecture.endswith(("Model", "ForMaskedLM")):
        return "embedder"
    raise InputError(
        f"{source.name} is a {architecture or 'model of unstated type'}, which gives no score for "
        "a resume. Name a cross-encoder, an embedder, or a language or vision-language model."
    )


def _load(source: Source, family: str, settings: ScreenerSettings) -> Loaded:
    from screenaudit.screeners.adapters.local import encoders

    if settings.document == "png" and family != "vision-language model":
        raise InputError(
            f"{source.name} ({family}) cannot see a page image. Remove screener.document, or name "
            "a vision-language model."
        )
    if family not in _ENCODERS:
        from screenaudit.screeners.adapters.local.language import language_model

        return language_model(source, family, settings)
    if settings.prompt or settings.system_prompt:
        raise InputError(f"{source.name} ({family}) takes no prompt. Remove it from the spec.")
    return (encoders.embedder if family == "embedder" else encoders.cross_encoder)(source)


def _guarded(answer: Callable[[Request], Reply], request: Request) -> Reply:
    try:
        return answer(request)
    except InputError:
        raise
    except Exception as error:  # Out of memory, or a chat template that takes no system prompt.
        return Reply(f"The model raised {type(error).__name__}: {error}", "failed")
