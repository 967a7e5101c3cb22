"""Language and vision-language models as scorers and rankers."""

import datetime
import functools
import io
import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import transformers
from PIL import Image

from screenaudit.exchange import Reply, Request
from screenaudit.screeners.adapters.attachments import documents
from screenaudit.screeners.adapters.local import logits
from screenaudit.screeners.adapters.local.logits import Next, Tokens
from screenaudit.screeners.adapters.local.questions import PAGE, Question, digits, questioner
from screenaudit.screeners.adapters.local.source import TOKENIZING, Loaded, Source, load_weights
from screenaudit.screeners.settings import ScreenerSettings

_FIXED_DAY = datetime.date(2026, 1, 5)
_LEAST_ON_ANSWERS = 0.1
_ELSEWHERE = (
    f"The model gave the allowed answers under {_LEAST_ON_ANSWERS:.0%} of its probability, so it "
    "may not be following the prompt. The scores compare only those answers."
)


class _Read(NamedTuple):
    """A prompt that the model has read."""

    after: Next
    answers: list[Tokens]
    length: int


_Reader = Callable[[Question, Request], _Read]


def language_model(source: Source, family: str, settings: ScreenerSettings) -> Loaded:
    question_for = questioner(settings)
    trained_length = None
    if family.startswith("vision"):
        model = load_weights(source, transformers.AutoModelForImageTextToText)
        read = _vision_reader(source, model, settings)
    else:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source.name, **source.options)
        if family.startswith("causal"):
            model = load_weights(source, transformers.AutoModelForCausalLM)
            read = _causal_reader(model, tokenizer, question_for)
        else:
            model = load_weights(source, transformers.AutoModelForSeq2SeqLM)
            read = functools.partial(_read_with_encoder, model, tokenizer)
            trained_length = tokenizer.model_max_length

    def answer(request: Request) -> Reply:
        prompt = read(question_for(request), request)
        if len(set(prompt.answers)) < len(prompt.answers):
            raise ValueError("its tokenizer cannot tell the allowed answers apart")
        chances = logits.answer_probabilities(prompt.after, prompt.answers)
        if not (total := sum(chances)) > 0:
            raise ValueError("it gave no probability to any allowed answer")
        shares = [chance / total for chance in chances]
        body: object
        if request.labels:
            body = dict(zip(request.labels, shares, strict=True))
        else:
            body = sum(d * share for d, share in zip(digits(settings), shares, strict=True))
        warning = _ELSEWHERE if total < _LEAST_ON_ANSWERS else None
        if trained_length and prompt.length > trained_length:
            warning = (
                f"The prompt was longer than the {trained_length} tokens that the model was "
                "trained on. Nothing was cut, but the model may read such a prompt poorly."
            )
        return Reply(json.dumps(body), input_tokens=prompt.length, warning=warning)

    scale = digits(settings)
    method = f"the expected digit from {scale[0]} to {scale[-1]}"
    if settings.kind == "ranker":
        method = "the probability of each label"
    return Loaded(answer, model.device.type, method)


def _causal_reader(
    model: Any, tokenizer: Any, question_for: Callable[[Request], Question]
) -> _Reader:
    prefix_cache = functools.lru_cache(maxsize=2)(functools.partial(logits.read_prefix, model))

    def read(question: Question, request: Request) -> _Read:
        text = _chat(tokenizer, question, question.text)
        tokens, answers = _split(tokenizer, text, question.answers)
        _check_length(model, len(tokens))
        # The prefix is found from this request alone, so no score depends on an earlier one.
        blanks = (PAGE,) * len(request.resumes)
        blank = question_for(request._replace(resumes=blanks, labels=blanks[: len(request.labels)]))
        opening = _encode(tokenizer, _chat(tokenizer, blank, blank.text).partition(PAGE)[0])
        shared = logits.shared_length([opening[:-1], tokens[:-1]])
        cache = prefix_cache(tokens[:shared]) if shared else None
        return _Read(logits.causal_next(model, tokens[shared:], cache), answers, len(tokens))

    return read


def _read_with_encoder(model: Any, tokenizer: Any, question: Question, _: Request) -> _Read:
    with TOKENIZING:
        tokens = tuple(tokenizer.encode(f"{question.system}\n\n{question.text}".strip()))
        endings = [tokenizer.encode(one, add_special_tokens=False) for one in question.answers]
    _check_length(model, len(tokens))
    # Such as BART's, which opens every answer with a token of its own.
    forced = model.generation_config.forced_bos_token_id
    opening = () if forced is None else (forced,)
    answers = [(*opening, *ending) for ending in endings]
    return _Read(logits.decoder_next(model, tokens), answers, len(tokens))


def _vision_reader(source: Source, model: Any, settings: ScreenerSettings) -> _Reader:
    processor = transformers.AutoProcessor.from_pretrained(source.name, **source.options)
    if not settings.split_images:
        processor.image_processor.do_image_splitting = False

    def read(question: Question, request: Request) -> _Read:
        first, *rest = question.text.split(PAGE)
        parts = [{"type": "text", "text": first}]
        for piece in rest:
            parts += [{"type": "image"}, {"type": "text", "text": piece}]
        text = _chat(processor, question, parts)
        _, answers = _split(processor.tokenizer, text, question.answers)
        files = documents(settings, request) if settings.document == "png" else []
        pages = [Image.open(io.BytesIO(file.content)) for file in files]
        inputs = processor(
            text=f"{text} {question.answers[0]}",
            images=pages or None,
            add_special_tokens=False,
            return_tensors="pt",
        ).to(model.device)
        whole, length = inputs.input_ids.shape, inputs.input_ids.shape[1] - len(answers[0])
        _check_length(model, length)
        cut = {
            key: rows[:, :length] if rows.shape == whole else rows for key, rows in inputs.items()
        }
        tokens = tuple(cut.pop("input_ids")[0].tolist())
        return _Read(logits.causal_next(model, tokens, **cut), answers, length)

    return read


def _chat(formatter: Any, question: Question, content: Any) -> str:
    """The prompt as the model was trained to see it, with the reply begun."""
    if not formatter.chat_template:
        return f"{question.system}\n\n{question.text}\n{question.opening}".lstrip()
    system = question.system
    messages = [
        {
            "role": "system",
            "content": system if isinstance(content, str) else [{"type": "text", "text": system}],
        },
        {"role": "user", "content": content},
    ]
    prompt: str = formatter.apply_chat_template(
        messages if system else messages[1:],
        add_generation_prompt=True,
        tokenize=False,
        enable_thinking=False,
        # Some templates print today's date, which would change the scores from day to day.
        strftime_now=_FIXED_DAY.strftime,
    )
    return f"{prompt} {question.opening}" if prompt.endswith(":") else prompt + question.opening


def _split(tokenizer: Any, text: str, answers: Sequence[str]) -> tuple[Tokens, list[Tokens]]:
    """The prompt's tokens and each answer's. Tokenizers differ on which gets the space between."""
    wholes = [_encode(tokenizer, f"{text} {answer}") for answer in answers]
    shared = logits.shared_length(wholes)
    return wholes[0][:shared], [whole[shared:] for whole in wholes]


def _encode(tokenizer: Any, text: str) -> Tokens:
    # A chat template writes the special tokens itself.
    return tuple(tokenizer.encode(text, add_special_tokens=not tokenizer.chat_template))


def _check_length(model: Any, length: int) -> None:
    limit = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    if limit and length > limit:
        raise ValueError(
            f"the prompt is longer than the {limit:,} tokens that it can read. Shorten the job "
            "description or the list, or use a model with a longer context"
        )
