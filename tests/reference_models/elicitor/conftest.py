import functools
import re
import zlib

import numpy as np
import pytest

pytest.importorskip("torch")

from screenaudit.reference_models.elicitor import training
from screenaudit.reference_models.elicitor.options import Options


@functools.cache
def _bag_of_words(text):
    counts = np.zeros(96, np.float32)
    for word in re.findall(r"\w+", text.lower()):
        counts[zlib.crc32(word.encode()) % len(counts)] += 1
    return counts / max(1, np.linalg.norm(counts))


@pytest.fixture(scope="session")
def embed():
    """Stands in for the pretrained encoder."""
    return lambda texts: np.array([_bag_of_words(text) for text in texts], np.float32)


@pytest.fixture(scope="session")
def train_briefly(embed):
    def train(out):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(training, "load_encoder", lambda _: embed)
            (path,) = training.train(out, Options(), scale=0.0002, say=lambda _: None)
        return path

    return train


@pytest.fixture(scope="session")
def weights(train_briefly, tmp_path_factory):
    return train_briefly(tmp_path_factory.mktemp("elicitor"))
