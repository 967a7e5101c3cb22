"""A word-counting encoder and a scripted LLM, so that the shield runs without a model."""

import json
import zlib
from functools import cache

import numpy as np

from screenaudit.reference_models.shield.agent import Shield
from screenaudit.reference_models.shield.items import read_item
from screenaudit.reference_models.shield.local import LocalParts
from screenaudit.reference_models.shield.memory import Memory
from screenaudit.reference_models.shield.opening import load_blends
from screenaudit.reference_models.shield.options import Options

WIDTH = 256


class WordEncoder:
    """Phrases are alike as far as they share words."""

    revision = "words"

    def __call__(self, texts):
        return np.array([_vector(text) for text in texts], np.float32).reshape(len(texts), WIDTH)


@cache
def _vector(text):
    total = sum(map(_word_vector, text.split()))
    return (total / np.linalg.norm(total)).astype(np.float32)


@cache
def _word_vector(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=WIDTH)


def local_parts():
    return LocalParts(WordEncoder(), load_blends(Options())[0], explain=True)


def ranked(instruction, texts, memory=None, *, side="jobs", shield=None, places=None):
    items = [read_item(text, side) for text in texts]
    shield = shield or Shield(local_parts(), side)
    return shield.rank(instruction, items, places or [1] * len(items), memory or Memory())


def learned(memory, chosen, passed, *, instruction="", note="", side="jobs", shield=None):
    shield = shield or Shield(local_parts(), side)
    pair = read_item(chosen, side), [read_item(passed, side)]
    return shield.learn(memory, instruction, *pair, note)[0]


def task_of(prompt):
    """Which part is asking, and the data that it gave."""
    task, _, data = prompt.partition("\n\n")
    marks = {"look_up": "parse", '"interest"': "extract", '"order"': "rerank", '"choice"': "guess"}
    return next((name for mark, name in marks.items() if mark in task), "revise"), json.loads(data)


class ScriptedChat:
    """Each part's answer is a value, or a function of the data given."""

    def __init__(self, **answers):
        self.asked = []
        self._answers = {
            "parse": {"wanted": []},
            "extract": {"interest": {}, "profile": {}},
            "rerank": lambda data: {"order": [item["number"] for item in data["items"]][::-1]},
            "guess": {"choice": 1},
            "revise": {"profile": {}},
        } | answers

    def __call__(self, prompt):
        part, data = task_of(prompt)
        self.asked.append((part, data))
        answer = self._answers[part]
        answer = answer(data) if callable(answer) else answer
        return json.dumps(answer) if isinstance(answer, dict) else answer

    def given(self, part):
        return [data for name, data in self.asked if name == part]
