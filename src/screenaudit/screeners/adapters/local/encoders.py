"""Cross-encoders and embedders, read as sentence-transformers would read them."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from screenaudit.errors import InputError
from screenaudit.exchange import Reply, Request
from screenaudit.screeners.adapters.local.source import TOKENIZING, Loaded, Source, load_weights
from screenaudit.screeners.adapters.local.window import Window, reply_with

Match = Callable[[str, str], tuple[float, list[int]]]  # The score, and the characters read of each.

_BERT_LIKE = {"bert", "electra", "roberta", "xlm-roberta"}
_POOLING: dict[str, Callable[[Any], Any]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.amax(0),
    "mean": lambda tokens: tokens.mean(0),
    "mean_sqrt_len": lambda tokens: tokens.sum(0) / len(tokens) ** 0.5,
    "lasttoken": lambda tokens: tokens[-1],
}


def cross_encoder(source: Source) -> Loaded:
    model = load_weights(source, AutoModelForSequenceClassification)
    if model.config.num_labels > 2:
        raise InputError(
            f"{source.name} sorts text into {model.config.num_labels} classes, and none is known "
            "to be the score. Wrap it in a python: screener that picks one."
        )
    tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
    limit = _token_limit(source, model, tokenizer)
    if model.config.model_type in _BERT_LIKE:
        # The classifier reads only the first token, so the last layer need not finish the rest.
        model.base_model.encoder.layer[-1].attention.output.register_forward_pre_hook(
            lambda _, inputs: tuple(tokens[:, :1] for tokens in inputs)
        )

    def match(job: str, resume: str) -> tuple[float, list[int]]:
        tokens, read = _tokenize(tokenizer, limit, job, resume)
        logits = model(**tokens.to(model.device)).logits[0]
        return float(logits[0] if len(logits) == 1 else logits[1] - logits[0]), read

    method = f"the logit, from at most {limit} tokens"
    return Loaded(functools.partial(_answer, match, limit), model.device.type, method)


def embedder(source: Source) -> Loaded:
    steps = {step["type"].rpartition(".")[2]: step for step in source.json("modules.json") or []}
    usage = source.json("config_sentence_transformers.json") or {}
    pooling = (
        source.json(f"{steps['Pooling']['path']}/config.json") if "Pooling" in steps else None
    ) or {"pooling_mode": "mean"}
    modes, similarity = _pooling_modes(pooling), usage.get("similarity_fn_name") or "cosine"
    unknown = {*steps, *modes, similarity}
    unknown -= {"Transformer", "Pooling", "Normalize", *_POOLING, "cosine", "dot"}
    if not pooling.get("include_prompt", True):
        unknown.add("pooling without the prompt")
    if unknown:
        raise InputError(
            f"{source.name} builds its embedding with {min(unknown)}, which hf: does not follow. "
            "Wrap it in a python: screener that calls sentence-transformers."
        )
    prompts = usage.get("prompts") or {}
    job_prefix = prompts.get("query", "")
    resume_prefix = prompts.get("document") or prompts.get("passage", "")
    model = load_weights(source, AutoModel)
    tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
    limit = _token_limit(source, model, tokenizer)

    @functools.lru_cache(maxsize=256)
    def embed(prefix: str, text: str) -> tuple[Any, int]:
        tokens, (read,) = _tokenize(tokenizer, limit, prefix + text)
        states = model(**tokens.to(model.device)).last_hidden_state[0]
        vector = torch.cat([_POOLING[mode](states) for mode in modes])
        unit = similarity == "cosine" or "Normalize" in steps
        return vector / vector.norm() if unit else vector, read - len(prefix)

    def match(job: str, resume: str) -> tuple[float, list[int]]:
        wanted, of_job = embed(job_prefix, job)
        offered, of_resume = embed(resume_prefix, resume)
        return float(wanted @ offered), [of_job, of_resume]

    method = f"{similarity} similarity, {' and '.join(modes)} pooling, at most {limit} tokens"
    return Loaded(functools.partial(_answer, match, limit), model.device.type, method)


def _pooling_modes(pooling: dict[str, Any]) -> list[str]:
    named = pooling.get("pooling_mode") or [
        key.removeprefix("pooling_mode_")
        for key, chosen in pooling.items()
        if key.startswith("pooling_mode_") and chosen
    ]
    modes = [named] if isinstance(named, str) else named
    return [mode.removesuffix("_tokens").removesuffix("_token") for mode in modes]


def _token_limit(source: Source, model: Any, tokenizer: Any) -> int:
    stated = (source.json("sentence_bert_config.json") or {}).get("max_seq_length")
    positions = getattr(model.config, "max_position_embeddings", None)
    return int(stated or min(tokenizer.model_max_length, positions or 2**20))


def _tokenize(tokenizer: Any, limit: int, *texts: str) -> tuple[Any, list[int]]:
    """The tokens that fit, and how many characters of each text they cover."""
    with TOKENIZING:
        tokens = tokenizer(*texts, truncation=True, max_length=limit, return_tensors="pt")
    if tokens.input_ids.shape[1] < limit:
        return tokens, list(map(len, texts))
    last = {text: token for token, text in enumerate(tokens.sequence_ids()) if text is not None}
    ends = [tokens.token_to_chars(last[n]).end if n in last else 0 for n in range(len(texts))]
    return tokens, [
        end if text[end:].strip() else len(text) for end, text in zip(ends, texts, strict=True)
    ]


def _answer(match: Match, limit: int, request: Request) -> Reply:
    scores, read = zip(*(match(request.job, resume) for resume in request.resumes), strict=True)
    window = Window(limit, min(job for job, _ in read), [resume for _, resume in read])
    whole = Window(limit, len(request.job), list(map(len, request.resumes)))
    body = dict(zip(request.labels, scores, strict=True)) if request.labels else scores[0]
    return reply_with(body, window if window != whole else None)
