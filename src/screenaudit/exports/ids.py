"""Matching the IDs of two files, after a spreadsheet has had its way with either."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from screenaudit.exports.numbers import MISSING
from screenaudit.exports.table import matching

NO_ID = -1
ROUNDED = r"\s*\d(?:[.,]\d+)?e\+\d+\s*"  # How Excel writes a number too long for its cell.
# In order: padding and Excel's marks for text; its decimals; its thousands; leading zeros.
_MENDS = (
    (r"^[\s\pZ\pC'’=\"]+|[\s\pZ\pC\"]+$", ""),
    (r"^([\d,]+)\.0+$|^([\d.]+),00?$", r"\1\2"),
    (r"^(\d{1,3})[,\pZ](\d{3})(?:[,\pZ](\d{3}))?(?:[,\pZ](\d{3}))?$", r"\1\2\3\4"),
)
_ZEROS = (r"^0+(\d+)$", r"\1")


class Ids(NamedTuple):
    """A number for each row of either file, which rows with the same ID share."""

    ours: NDArray[np.int64]
    theirs: NDArray[np.int64]
    clashes: int  # IDs that differ only in leading zeros within one file, so that those counted.


def match_ids(ours: pa.ChunkedArray, theirs: pa.ChunkedArray) -> Ids:
    text = pc.utf8_lower(pa.concat_arrays([*ours.chunks, *theirs.chunks]))
    if (untidy := ~pc.ascii_is_alnum(text).to_numpy(zero_copy_only=False)).any():
        untidy[untidy] = matching(text.filter(untidy), r"(?s)\W.*|.*\W|[\d.,\pZ]+")
        mended = text.filter(untidy)
        for mend in _MENDS:
            mended = pc.replace_substring_regex(mended, *mend)
        text = pc.replace_with_mask(text, pa.array(untidy), mended)
    encoded = pc.dictionary_encode(text)
    spellings, written = encoded.dictionary, encoded.indices.to_numpy()
    sides = np.split(written, [len(ours)])

    ids, clashes = np.arange(len(spellings)), 0
    if pc.any(pc.starts_with(spellings, "0")).as_py():
        bare = pc.dictionary_encode(pc.replace_substring_regex(spellings, *_ZEROS))
        numbers = bare.indices.to_numpy().astype(np.int64)
        # Where one file has both 007 and 7, they may be two people.
        clash = np.zeros(len(ids), bool)
        for side in sides:
            used = np.bincount(side, minlength=len(ids)) > 0
            clash |= np.bincount(numbers[used], minlength=len(ids)) > 1
        ids, clashes = np.where(clash[numbers], len(ids) + ids, numbers), int(clash.sum())
    ids[matching(spellings, MISSING)] = NO_ID
    return Ids(ids[sides[0]], ids[sides[1]], clashes)
