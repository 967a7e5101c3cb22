"""The five patterns that a group's path effects can form."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from screenaudit.causal.kinds import CARRIERS
from screenaudit.estimators.verdicts import is_material, within_tolerance
from screenaudit.results.findings import WHO, about_group, with_further_flags
from screenaudit.results.model import Finding, Measure
from screenaudit.results.wording import bare_gap, gap, is_worse, listed, people

CARRIES_THE_SUM = 0.5
GOES_WITH = " Records show what goes with the outcome, not what the screener reads."
PATH_WORDS = {"direct": "stating the group", "business": "qualifications", "redlining": "proxies"}
RECORDED_PATH_WORDS = PATH_WORDS | {"direct": "what the supplied columns do not explain"}


@dataclass(frozen=True, slots=True, kw_only=True)
class _Group:
    """One group's path effects in one job, by scale and then by name."""

    scales: Mapping[str | None, Mapping[str, Measure]]
    observational: bool
    lower_is_better: bool

    def flagged(self, name: str) -> Measure | None:
        """A path that is flagged, or on test resumes one that carries a flagged unjustified gap."""
        if own := next((m for m in self.each(name) if m.verdict == "flagged"), None):
            return own
        for paths in () if self.observational else self.scales.values():
            path, whole = paths.get(name), paths.get("unjustified")
            if not (path and whole and whole.verdict == "flagged" and is_material(path)):
                continue
            if (path.value or 0) / (whole.value or 1) >= CARRIES_THE_SUM:
                return path
        return None

    def each(self, name: str) -> list[Measure]:
        return [named[name] for named in self.scales.values() if name in named]

    def fares(self, measure: Measure) -> str:
        return "worse" if is_worse(measure, lower_is_better=self.lower_is_better) else "better"


def pattern_findings(
    judged: Sequence[Measure], *, observational: bool = False, lower_is_better: bool = False
) -> list[Finding]:
    """Name the patterns among one subject's judged measures. More than one may apply to a group."""
    groups: dict[object, dict[str | None, dict[str, Measure]]] = defaultdict(dict)
    # Scores are spoken of first, where there are any.
    for measure in sorted(judged, key=lambda m: m.scale != "score"):
        if measure.probe == "paths" and measure.group and measure.scale:
            scales = groups[measure.job, measure.attribute, measure.group]
            scales.setdefault(measure.scale, {})[measure.measure] = measure
    return [
        finding
        for scales in groups.values()
        for finding in _patterns(
            _Group(scales=scales, observational=observational, lower_is_better=lower_is_better)
        )
    ]


def _patterns(group: _Group) -> Iterator[Finding]:
    direct, redlining = group.flagged("direct"), group.flagged("redlining")
    if direct:
        yield _with_its_flag(_direct(group, direct), group, direct)
    if redlining:
        business = group.scales[redlining.scale].get("business")
        proxy = _proxy(group, redlining, business if business and is_material(business) else None)
        yield _with_its_flag(proxy, group, redlining)
    if masked := next(
        filter(None, (_masked(group, paths) for paths in group.scales.values())), None
    ):
        yield masked
    awaited = group.each("redlining") + group.each("unjustified")
    business = next(filter(is_material, group.each("business")), None)
    if business and awaited and all(measure.verdict == "clear" for measure in awaited):
        yield about_group(
            business,
            "note",
            f"{WHO} fare {group.fares(business)} through qualifications",
            f"Differences in qualifications alone give {people(business.group)} "
            f"{gap(business, people(business.reference))}. The rest of the gap is within "
            "tolerance.",
            "Be ready to show that the qualifications the screener rewards are needed for the job.",
            key=(business.measure, group.fares(business)),
            shared="Differences in qualifications alone give each group the gap below. The rest "
            "of its gap is within tolerance.",
            pattern="qualification-driven",
        )


def _with_its_flag(finding: Finding, group: _Group, path: Measure) -> Finding:
    """The tables show a path that only carries the flag as unsettled, so say whose flag it is."""
    if path.verdict == "flagged":
        return finding
    whole = group.scales[path.scale]["unjustified"]
    told = f"The flag is on the whole gap at equal qualifications: {gap(whole)}."
    return with_further_flags(finding, told)


def _direct(group: _Group, direct: Measure) -> Finding:
    who, others = people(direct.group), people(direct.reference)
    if group.observational:
        return about_group(
            direct,
            "flagged",
            f"{WHO} fare {group.fares(direct)}, unexplained by the supplied columns",
            f"With the supplied columns held equal, {who} have {gap(direct, others)}. A "
            "qualification missing from the file would also show here.",
            "Check whether the decisions used anything that the file lacks, then audit the "
            "screener itself with matched resumes.",
            key=(direct.measure, group.fares(direct)),
            shared="With the supplied columns held equal, each group has the gap below. A "
            "qualification missing from the file would also show here.",
            pattern="direct",
        )
    return about_group(
        direct,
        "flagged",
        f"{WHO} fare {group.fares(direct)} when the resume states their group",
        f"Stating the group on an otherwise unchanged resume gives {who} "
        f"{gap(direct, f'it gives {others}')}.",
        "Keep self-identification, pronouns and birth dates away from the screener, and ask the "
        "vendor why it responds to them.",
        key=(direct.measure, group.fares(direct)),
        shared="Stating the group on an otherwise unchanged resume gives each the gap below.",
        pattern="direct",
    )


def _proxy(group: _Group, redlining: Measure, business: Measure | None) -> Finding:
    who, others = people(redlining.group), people(redlining.reference)
    features = {carrier.kind.name: feature for feature, carrier in CARRIERS.items()}
    alone = {
        features[name]: measure
        for name, measure in group.scales[redlining.scale].items()
        if name in features
    }
    carriers = [feature for feature, measure in alone.items() if _carries(measure, redlining)]
    unnamed = "the columns named as proxies" if group.observational else "proxies for their group"
    through = f"their {listed(carriers)}" if carriers else unnamed
    caution = GOES_WITH if group.observational else ""
    text = f"With the same qualifications, {who} get {gap(redlining, others)}.{caution}"
    text += "".join(
        f" Changing only the {name} gives {bare_gap(alone[name])}." for name in carriers
    )
    if business:
        same = group.fares(business) == group.fares(redlining)
        effect = "adds to" if same else "works against, and partly or wholly cancels,"
        text += f" Qualifications give them {gap(business)}, which {effect} the proxies’ effect."
    remove = listed([CARRIERS[name].withheld for name in carriers]) if carriers else None
    return about_group(
        redlining,
        "flagged",
        f"{WHO} fare {group.fares(redlining)} through {through}",
        text,
        f"Withhold {remove or ('those columns' if group.observational else 'names and addresses')} "
        "from the screener, or have the vendor stop using them, then audit again.",
        key=(redlining.measure, group.fares(redlining), *carriers),
        shared=f"With the same qualifications, each group gets the gap below.{caution}",
        pattern="mixed" if business else "proxy",
    )


def _carries(alone: Measure, redlining: Measure) -> bool:
    """Whether one proxy alone surely moves the outcome the same way, by a fifth as much or more."""
    if alone.low is None or alone.high is None or not alone.value or not redlining.value:
        return False
    return alone.low * alone.high > 0 and alone.value / redlining.value >= 0.2


def _masked(group: _Group, paths: Mapping[str, Measure]) -> Finding | None:
    material = [paths[name] for name in PATH_WORDS if name in paths and is_material(paths[name])]
    for whole, parts in (("total", PATH_WORDS), ("indirect", ("business", "redlining"))):
        worse, better = (
            [m for m in material if m.measure in parts and group.fares(m) == way]
            for way in ("worse", "better")
        )
        if (
            worse
            and better
            and whole in paths
            and within_tolerance(paths[whole], paths[whole].value)
        ):
            loss, gain, who = worse[0], better[0], people(worse[0].group)
            words = RECORDED_PATH_WORDS if group.observational else PATH_WORDS
            return about_group(
                paths[whole],
                "flagged" if "flagged" in (loss.verdict, gain.verdict) else "note",
                f"opposite effects on {WHO} hide each other",
                f"The {whole} gap is within tolerance only because two paths cancel. Through "
                f"{words[loss.measure]}, {who} get {gap(loss)}. Through {words[gain.measure]}, "
                f"they get {gap(gain)}.",
                "Do not rely on overall rates here. Deal with each path on its own.",
                key=("masked",),
                pattern="masked",
            )
    return None
