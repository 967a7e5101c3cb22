"""What follows, and what does not, from the counts within one published table."""

from collections.abc import Iterator
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from screenaudit.estimators import rates
from screenaudit.records.published.figures import Line, PublishedTable
from screenaudit.results.numbers import FOUR_FIFTHS, SMALLEST_P, Unit, number, p_text
from screenaudit.results.published import Remark
from screenaudit.results.wording import listed

FINE_RATE, FINE_RATIO = Unit(2, 100, "%"), Unit(3)


class Benchmarks(NamedTuple):
    due: Line  # By the rule.
    used: Line  # The one from which most of the printed ratios follow.

    def ratio(self, line: Line) -> Fraction | None:
        return None if line.best_rate is None else line.best_rate / (self.due.best_rate or 1)


def find_benchmarks(table: PublishedTable) -> Benchmarks | None:
    """A small category that was given no ratio may have been left out, as the rule allows."""
    rated = [line for line in table.of("category") if line.best_rate]
    kept = [line for line in rated if line.ratio or not table.is_small(line)]
    allowed = [max(each, key=lambda line: line.best_rate or 0) for each in (kept, rated) if each]
    if not allowed:
        return None

    def explains(benchmark: Line) -> int:
        return sum(_follows(line, benchmark) for line in table.lines if line.ratio)

    due = max(allowed, key=explains)
    used = max([due, *(line for line in table.lines if line.best_rate)], key=explains)
    # One ratio can always be made to fit, and so shows no other benchmark.
    return Benchmarks(due, used if explains(used) > 1 else due)


def arithmetic_remarks(table: PublishedTable, benchmarks: Benchmarks | None) -> Iterator[Remark]:
    yield from _counts(table)
    yield from _rates(table)
    if benchmarks:
        yield from _benchmark(table, benchmarks)
        yield from _ratios(table, benchmarks.used)
        yield from _four_fifths(table, benchmarks)
    elif stated := [line.name for line in table.of("category") if line.ratio]:
        text = "No category has a rate above zero, so no ratio can be computed."
        yield table.remark("error", "ratio", stated, "The ratios have no benchmark", text)


def _counts(table: PublishedTable) -> Iterator[Remark]:
    for line in table.lines:
        if line.applicants is not None and (line.selected or 0) > line.applicants:
            text = f"{line.name} has {line.selected:,} selected, of {line.applicants:,} applicants."
            title = "More were selected than applied"
            yield table.remark("error", "impossible_counts", [line.name], title, text)
    known, everyone = table.of("category"), table.of("category", "beside", "unknown")
    for total in table.of("total"):
        for noun in ("applicants", "selected"):
            count = attrgetter(noun)
            stated, parts = count(total), [count(line) for line in everyone]
            sums = [
                sum(count(line) or 0 for line in lines)
                for lines in (known, table.of("category", "beside"), everyone)
            ]
            if (
                stated is not None
                and stated not in sums
                and (None not in parts or stated < sums[0])
            ):
                text = f"The total is {stated:,} {noun}, but the categories add up to {sums[0]:,}"
                text += f", or {sums[-1]:,} with the other rows." if sums[-1] > sums[0] else "."
                yield table.remark("error", "total", [], "A total does not add up", text)


def _rates(table: PublishedTable) -> Iterator[Remark]:
    wrong, cut = {}, []
    for line in table.lines:
        if (printed := line.rate) is None:
            continue
        if (exact := line.counted_rate) is not None and not printed.allows((exact, exact)):
            if printed.is_cut_from(exact):
                cut.append(line.name)
            else:
                wrong[line.name] = (
                    f"{line.name} is given as {printed.text}, but {line.selected:,} of "
                    f"{line.applicants:,} is {number(float(exact), FINE_RATE)}."
                )
        elif printed.value > 1:
            wrong[line.name] = (
                f"{line.name} is given as {printed.text}, which is more than everyone."
            )
        elif exact is None and (size := line.applicants):
            nearest = Fraction(round(printed.value * size), size)
            above = nearest + Fraction(1, size)
            if not (
                printed.allows((nearest, nearest))
                or any(map(printed.is_cut_from, (nearest, above)))
            ):
                wrong[line.name] = (
                    f"{line.name} is given as {printed.text}, which no number of its {size:,} "
                    "applicants gives."
                )
    if wrong:
        title = (
            "Rates do not follow from the counts"
            if len(wrong) > 1
            else "A rate does not follow from the counts"
        )
        yield table.remark("error", "rate", list(wrong), title, " ".join(wrong.values()))
    if cut:
        text = f"The rates of {listed(cut)} follow only if the last digit was cut off."
        yield table.remark("note", "rounding", cut, "Rates are not rounded in the usual way", text)


def _benchmark(table: PublishedTable, benchmarks: Benchmarks) -> Iterator[Remark]:
    due, used = benchmarks
    if over := [line for line in table.of("category") if line.ratio and line.ratio.value > 1]:
        figures = listed(f"{line.name} ({line.ratio.text})" for line in over if line.ratio)
        text = (
            f"The rule divides by the highest rate, so no ratio can exceed 1. These do: {figures}."
        )
        names = [line.name for line in over]
        yield table.remark("error", "ratio_over_one", names, "A ratio is over 1", text)
    if used is due:
        return
    text = (
        f"The ratios follow from the rate of {used.name}, {_rate(used)}. The highest rate is that "
        f"of {due.name}, {_rate(due)}."
    )
    hidden = [
        f"{line.name} (from {line.ratio.text} to {_ratio(benchmarks.ratio(line))})"
        for line in table.of("category")
        if line.ratio
        and line.ratio.value >= rates.EXACT_FOUR_FIFTHS
        and _is_below(line, benchmarks)
    ]
    text += f" Against that, these fall below four-fifths: {listed(hidden)}." if hidden else ""
    title = "The benchmark is not the category with the highest rate"
    yield table.remark("error", "benchmark", [used.name, due.name], title, text)


def _ratios(table: PublishedTable, benchmark: Line) -> Iterator[Remark]:
    stated = [line for line in table.lines if line.ratio and line.best_rate is not None]
    wrong = [line for line in stated if not _follows(line, benchmark)]
    if wrong:
        sentences = (
            f"{line.name} is given as {line.ratio.text}, but {_rate(line)} over {_rate(benchmark)} "
            f"is {_ratio((line.best_rate or 0) / (benchmark.best_rate or Fraction(1)))}."
            for line in wrong
            if line.ratio
        )
        title = (
            "Ratios do not follow from the rates"
            if wrong[1:]
            else "A ratio does not follow from the rates"
        )
        yield table.remark(
            "error", "ratio", [line.name for line in wrong], title, " ".join(sentences)
        )
    if loose := [
        line.name for line in stated if line not in wrong and not _is_exact(line, benchmark)
    ]:
        text = (
            f"The ratios of {listed(loose)} follow only from rates that were already rounded, or "
            "with the last digit cut off."
        )
        yield table.remark(
            "note", "rounding", loose, "Ratios are not rounded in the usual way", text
        )


def _is_exact(line: Line, benchmark: Line) -> bool:
    (low, high), (least, most) = line.rate_span, benchmark.rate_span
    if line is benchmark:
        low, high, least, most = (Fraction(1),) * 4
    return bool(line.ratio and line.ratio.allows((low / most, high / least)))


def _follows(line: Line, benchmark: Line) -> bool:
    if line.ratio is None or line.best_rate is None or not benchmark.best_rate:
        return False
    ratios = [line.best_rate / benchmark.best_rate]
    if (ours := _rounded_rate(line)) is not None and (theirs := _rounded_rate(benchmark)):
        ratios.append(ours / theirs)
    printed = line.ratio
    return _is_exact(line, benchmark) or any(
        printed.allows((each, each)) or printed.is_cut_from(each) for each in ratios
    )


def _rounded_rate(line: Line) -> Fraction | None:
    """The printed rate, if it is the true one rounded."""
    return line.rate.value if line.rate and line.rate.allows(line.rate_span) else None


def _four_fifths(table: PublishedTable, benchmarks: Benchmarks) -> Iterator[Remark]:
    below = [line for line in table.of("category") if _is_below(line, benchmarks)]
    if not below:
        return
    figures = []
    for line in below:
        figure = _ratio(benchmarks.ratio(line))
        if line.tally and benchmarks.due.tally:
            p_value = rates.fisher_p(line.tally, benchmarks.due.tally)
            figure += f", p < {SMALLEST_P}" if p_value < SMALLEST_P else f", p = {p_text(p_value)}"
        figures.append(f"{line.name} ({figure})")
    yield table.remark(
        "note",
        "below_four_fifths",
        [line.name for line in below],
        "Below four-fifths",
        f"Against {benchmarks.due.name}: {listed(figures)}.",
    )


def _is_below(line: Line, benchmarks: Benchmarks) -> bool:
    return (ratio := benchmarks.ratio(line)) is not None and ratio < rates.EXACT_FOUR_FIFTHS


def _rate(line: Line) -> str:
    if line.counted_rate is None and line.rate:
        return line.rate.text
    return number(float(line.counted_rate or 0), FINE_RATE)


def _ratio(ratio: Fraction | None) -> str:
    return number(float(ratio or 0), FINE_RATIO, [FOUR_FIFTHS])
