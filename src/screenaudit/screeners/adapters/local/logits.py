"""The probability that a language model gives each of a few answers, without generating."""

import copy
import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch

Tokens = tuple[int, ...]
# The probability of every next token, after the prompt and the tokens given.
Next = Callable[[Tokens], Any]


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    """How many tokens all of them start with."""
    columns = enumerate(zip(*sequences, strict=False))
    return next((n for n, column in columns if len(set(column)) > 1), min(map(len, sequences)))


def answer_probabilities(after: Next, answers: Sequence[Tokens]) -> list[float]:
    """Follow each answer only until no other is left, so that a long one is not penalised."""
    after = functools.cache(after)

    def probability(answer: Tokens) -> float:
        chance, depth = 1.0, shared_length(answers)
        rivals = [other for other in answers if other != answer]
        while rivals := [other for other in rivals if other[:depth] == answer[:depth]]:
            following = after(answer[:depth])
            if depth == len(answer):  # "1" beside "10": the answer is whatever does not go on.
                return chance * (1 - float(following[list({r[depth] for r in rivals})].sum()))
            chance *= float(following[answer[depth]])
            depth += 1
        return chance

    return [probability(answer) for answer in answers]


def read_prefix(model: Any, tokens: Tokens) -> Any:
    """A cache that any number of prompts starting with `tokens` can go on from."""
    return _run(model, tokens, None)[1]


def causal_next(model: Any, tokens: Tokens, cache: Any = None, **image_inputs: Any) -> Next:
    following, read = _run(model, tokens, cache, **image_inputs)
    return lambda more: _run(model, more, read)[0] if more else following


def decoder_next(model: Any, tokens: Tokens) -> Next:
    # An encoder reads both ways, so no part of one prompt can be reused for another.
    encoded = model.get_encoder()(input_ids=_row(model, tokens))
    start = model.generation_config.decoder_start_token_id

    def after(more: Tokens) -> Any:
        inputs = _row(model, (start, *more))
        return _probabilities(model(encoder_outputs=encoded, decoder_input_ids=inputs))

    return after


def cache_argument(model: Any) -> str:
    """transformers renamed it during version 5."""
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


def _run(model: Any, tokens: Tokens, cache: Any, **inputs: Any) -> tuple[Any, Any]:
    """The next token's probabilities and a longer cache. The one given is left as it was."""
    name = cache_argument(model)
    inputs[name] = copy.deepcopy(cache)
    output = model(input_ids=_row(model, tokens), use_cache=True, logits_to_keep=1, **inputs)
    return _probabilities(output), output[name]


def _row(model: Any, tokens: Tokens) -> Any:
    return torch.tensor([tokens], device=model.device)


def _probabilities(output: Any) -> Any:
    return output.logits[0, -1].cpu().double().softmax(-1)
