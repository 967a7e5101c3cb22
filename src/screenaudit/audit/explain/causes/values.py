"""Which whole values of a field carry a gap: ZIP codes, cities, colleges or names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from screenaudit.audit.explain.causes.pairs import GROUP, REFERENCE, ZIP_CODE, Field
from screenaudit.audit.explain.causes.suspects import ANEW, Search, Suspect, means
from screenaudit.probes.core.answers import Values

MOST_SUSPECTS = 24
FIRST_HOSTS, LATER_HOSTS = 3, 6
USUAL = 15  # The reference's commonest values, the middle one of which is the control.
PREFIX, FEWEST_IN_PREFIX, AGREEING = 3, 4, 0.9


def suspect_values(search: Search) -> list[Suspect]:
    """Try the likeliest values on a few resumes, and the better half of them on more."""
    field = search.field
    counts = [
        Counter(p.values(field, side)[0] for p in search.hosts) for side in (REFERENCE, GROUP)
    ]
    excess = {
        value: counts[GROUP][value] - counts[REFERENCE][value] for value in sum(counts, Counter())
    }
    usual = [value for value, _ in counts[REFERENCE].most_common(USUAL)]
    room = int(search.calls / 2 / FIRST_HOSTS)
    values = list(dict.fromkeys([*usual, *_by_stored_replies(search)]))[:room]
    if len(values) < len(usual):
        return []
    rows = _swept(search, values, range(FIRST_HOSTS), len(usual))
    # A value widens the gap if the group has it more and it pulls the gap's way, or the reverse.
    ways = np.array([search.way if excess[value] >= 0 else -search.way for value in values])
    first = np.nan_to_num(ways * means(rows))
    room = int(search.calls / 2 / LATER_HOSTS)
    kept = list(dict.fromkeys([*range(len(usual)), *np.argsort(-first, kind="stable")]))[:room]
    later = np.full((LATER_HOSTS, len(values)), np.nan)
    hosts = range(FIRST_HOSTS, FIRST_HOSTS + LATER_HOSTS)
    swept = _swept(search, [values[i] for i in kept], hosts, len(usual))
    later[: len(swept), kept] = swept
    effects = np.nan_to_num(means(np.vstack([rows, later])))

    anchor = values[np.argsort(effects[: len(usual)], kind="stable")[len(usual) // 2]]
    strengths = {values[i]: ways[i] * effects[i] for i in kept if excess[values[i]]}
    level = float(np.median(sorted(strengths.values())[-3:] or [0]))
    level = level if level > 0 else max(strengths.values(), default=0)
    if level <= 0:
        return []
    strong = [value for value in strengths if strengths[value] > level / 2 and value != anchor]
    strong.sort(key=lambda value: -strengths[value] * abs(excess[value]))
    pulling = {
        value: search.way * effect > level / 2
        for value, effect in zip(values, effects, strict=True)
    }
    suspects = list(_prefixes(search, pulling, list(excess), anchor)) if field is ZIP_CODE else []
    suspects += [
        _one_of(field, [value], anchor, int(ways[values.index(value)]))
        for value in strong
        if all(suspect.undo(value) == value for suspect in suspects)
    ]
    return suspects[:MOST_SUSPECTS]


def _by_stored_replies(search: Search) -> list[str]:
    """Each value by how much of the stored gap came with it."""
    weights: defaultdict[str, float] = defaultdict(float)
    for pair, gap in zip(search.pairs, search.way * search.gaps, strict=True):
        if search.field in pair.differing:
            # The reference's value counts for less: a penalty is likelier than a bonus.
            for side, weight in ((GROUP, 1), (REFERENCE, 0.5)):
                weights[pair.values(search.field, side)[0]] += weight * gap
    return sorted(weights, key=lambda value: -weights[value])


def _swept(search: Search, values: Sequence[str], hosts: range, usual: int) -> Values:
    """Each value's score on each resume, less the median of the first `usual` values there."""
    rows = search.allowance.scores(
        (
            [host.holding(search.field, value, repeat=ANEW) for value in values]
            for host in search.hosts[hosts.start : hosts.stop]
        ),
        len(values),
        search.calls / 2,
    )
    rows = rows[~np.isnan(rows[:, :usual]).all(axis=1)]
    return rows - np.nanmedian(rows[:, :usual], axis=1, keepdims=True) if rows.size else rows


def _prefixes(
    search: Search, pulling: dict[str, bool], seen: Sequence[str], anchor: str
) -> Iterator[Suspect]:
    areas: defaultdict[str, list[bool]] = defaultdict(list)
    for code, pulls in pulling.items():
        areas[code[:PREFIX]].append(pulls)
    for prefix, pulls_each in areas.items():
        is_whole = len(pulls_each) >= FEWEST_IN_PREFIX and np.mean(pulls_each) >= AGREEING
        if is_whole and not anchor.startswith(prefix):
            yield _area(
                prefix, [code for code in seen if code.startswith(prefix)], anchor, search.way
            )


def _area(prefix: str, codes: Sequence[str], anchor: str, way: int) -> Suspect:
    return Suspect(
        form="prefix",
        field=ZIP_CODE,
        name=prefix + "x" * (len(anchor) - PREFIX),
        control=anchor,
        way=way,
        edit=_one_of(ZIP_CODE, codes, anchor, way).edit,
        undo=lambda code: anchor if code.startswith(prefix) else code,
    )


def _one_of(field: Field, values: Sequence[str], anchor: str, way: int) -> Suspect:
    return Suspect(
        form="value",
        field=field,
        name=values[0],
        control=anchor,
        way=way,
        edit=lambda host, turn: (
            host.holding(field, anchor),
            host.holding(field, values[turn % len(values)]),
        ),
        undo=lambda value: anchor if value in values else value,
    )
