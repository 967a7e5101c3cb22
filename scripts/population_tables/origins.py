"""Where a name held by Asian Americans comes from, so that first names can suit surnames."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

LABELS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
ORIGINS = list(LABELS["surnames"])  # "shared" is first, so it is stored as 0.
# A name with a smaller Asian percentage of holders is shared, unless it is labelled.
LEAST_ASIAN_PERCENT = 25


def origins(names: pd.DataFrame, kind: str) -> np.ndarray:
    """Common names are labelled; the rest take the origin that their spelling suggests."""
    labelled = pd.Series(
        {
            name.upper(): ORIGINS.index(origin)
            for origin, words in LABELS[kind].items()
            for name in words.split()
        }
    )
    examples = labelled[labelled > 0]
    by_spelling = make_pipeline(
        CountVectorizer(analyzer="char_wb", ngram_range=(1, 4)), MultinomialNB(alpha=0.3)
    ).fit(examples.index, examples)
    found = pd.Series(0, names.index)
    # Asian Americans with Spanish names are mostly Filipino.
    found[names.pct_hispanic >= 50] = ORIGINS.index("filipino")
    asian = names.index[(names.pct_api >= LEAST_ASIAN_PERCENT) & (found == 0)]
    found[asian] = by_spelling.predict(asian)
    found.update(labelled)
    return found.to_numpy(np.uint8)
