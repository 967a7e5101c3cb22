"""What a reader must know about the data and the choices made: warnings, scope and method."""

from collections.abc import Iterator, Mapping

from screenaudit.estimators.rates import SMALL_GROUP
from screenaudit.exports.applicants import Applicants
from screenaudit.exports.funnels import BEFORE_THE_TOOL
from screenaudit.exports.labels import ASKED, FOLLOW_UPS
from screenaudit.exports.repeats import REPEAT
from screenaudit.exports.text import quoted
from screenaudit.groups import BY_KEY, is_crossed
from screenaudit.records.counts import Counts
from screenaudit.records.options import RecordsOptions
from screenaudit.records.selections import Selections, any_of, unplaced_rejections
from screenaudit.results.numbers import counted, plain
from screenaudit.results.recorded import Recorded
from screenaudit.results.wording import listed

NOTABLE_SHARE, NOTABLE_UNMATCHED = 0.2, 0.05
FEW_ABOVE_MEDIAN = 0.4
MOST_NAMED = 5  # So that the attestation has room for the rest of what was not tested.


def data_warnings(
    applicants: Applicants, selections: Selections, recorded: Recorded, options: RecordsOptions
) -> Iterator[str]:
    yield from _unproven_readings(applicants, options)  # First, so that page one shows it.
    yield from applicants.warnings
    unmatched = int(applicants.unmatched.people.sum())
    if (joined := recorded.sources.joined) and unmatched > NOTABLE_UNMATCHED * recorded.people:
        yield (
            f"{joined.file.name} holds {counted(unmatched, 'person', 'people')} whom the file of "
            "applicants lacks. They are in no table, so if they applied, the rates may be wrong."
        )
    if applicants.repeats:
        header = quoted(applicants.columns["id"])
        yield (
            f"{counted(applicants.repeats, 'row repeats', 'rows repeat')} an earlier {header}"
            f"{' in the same job' if recorded.jobs else ''}. Every row was counted, which "
            "overstates certainty if they are duplicates."
        )
    undecided = int(applicants.undecided.people.sum())
    if undecided > NOTABLE_SHARE * (undecided + recorded.people):
        yield (
            f"{undecided:,} of {undecided + recorded.people:,} people have no final outcome and "
            "are in no table."
        )
    unknown = [
        f"{table.unknown:,} by {applicants.attributes[table.attribute].noun}"
        for table in recorded.tables
        if not is_crossed(table.attribute) and table.unknown > NOTABLE_SHARE * recorded.people
    ]
    if unknown:
        yield (
            f"Of {recorded.people:,} people, many are of unknown category: {listed(unknown)}. "
            "Each table describes only the others."
        )
    if classes := recorded.sources.untabled_classes:
        yield (
            f"{quoted(classes)} seems to hold the tool’s grades or classes, and no table was made "
            "for each. To get them, audit that column as grades."
        )
    if recorded.period and recorded.period.undated:
        undated = counted(recorded.period.undated, "person has", "people have")
        yield f"{undated} no usable date of application: in the main tables, but in no quarter."
    lowest, highest = selections.scores.span if selections.scores else (0, 0)
    for selection in selections.judged:
        chosen = applicants.people[selection.chosen].sum()
        if selection is selections.above_median:
            if chosen < FEW_ABOVE_MEDIAN * recorded.people:
                yield (
                    f"Many scores equal the median, so only {chosen:,} of {recorded.people:,} "
                    "people beat it. Audit again with the cutoff that is really used."
                )
        elif selections.scores and selection.cutoff is not None and chosen in (0, recorded.people):
            yield (
                f"{'Everybody' if chosen else 'Nobody'} passes the cutoff of "
                f"{plain(selection.cutoff)}: the scores lie between {plain(lowest)} and "
                f"{plain(highest)}."
            )
        elif chosen == recorded.people:
            yield "Everybody was selected. Check that the file holds the rejected applicants too."


def _unproven_readings(applicants: Applicants, options: RecordsOptions) -> Iterator[str]:
    """The outcome's own column cannot show that these are right."""
    if labels := unplaced_rejections(applicants, options):
        yield (
            f"Everyone with {any_of(labels)} under {quoted(applicants.columns['selected'])} counts "
            "as turned away by the tool. If a later step rejected some of them, the tables could "
            "hide a gap."
        )
    if options.grades and all(any(map(str.isdigit, grade)) for grade in options.grades):
        yield (
            f"Under {quoted(applicants.columns['grade'])}, {quoted(options.grades[-1])} was read "
            f"as the best grade and {quoted(options.grades[0])} as the worst. If they run the "
            "other way, the tables could hide a gap."
        )


def left_out(recorded: Recorded, applicants: Applicants) -> Iterator[str]:
    """Why the audit falls short of New York's three tables, or of the people they should hold."""
    known = {table.attribute for table in recorded.tables if table.known}
    required = [attribute for attribute in BY_KEY.values() if attribute.statutory]
    if lacking := [each.noun for each in required if not each.parts and each.key not in known]:
        together = " or by ".join(f"{each.noun} together" for each in required if each.parts)
        yield (
            f"Nobody’s {' or '.join(lacking)} was read from the file, so there is no table by "
            f"{', by '.join(lacking)} or by {together}."
        )
    if recorded.people < SMALL_GROUP:
        yield (
            f"The tables hold {counted(recorded.people, 'person', 'people')}, where a full audit "
            f"has {SMALL_GROUP} or more."
        )
    if applicants.undecided.people.sum() > recorded.people:
        yield "Most people in the file have no final outcome, and so are in no table."


def not_tested(
    recorded: Recorded,
    applicants: Applicants,
    tables: Mapping[str, Counts],
    options: RecordsOptions,
) -> Iterator[str]:
    if small := sorted(recorded.exclusions, key=lambda each: is_crossed(each.attribute)):
        yield (
            f"The impact {'ratios' if small[1:] else 'ratio'} of "
            f"{counted(len(small), 'category', 'categories')} under 2% of the people: "
            f"so few people give an unreliable rate for "
            f"{listed((s.group for s in small), MOST_NAMED)}."
        )
    optional = [attribute for attribute in ASKED.values() if not attribute.statutory]
    if unread := [each.title for each in optional if each.key not in applicants.categories]:
        titles = listed([unread[0], *map(str.lower, unread[1:])])
        yield f"{titles}: no column was read for {'them' if unread[1:] else 'it'}."
    for counts in tables.values():
        if not counts.attribute.statutory and len(counts.present) < 2:
            yield f"{counts.attribute.title}: its column does not show two groups to compare."
    if any(line.label == BEFORE_THE_TOOL for line in applicants.accounting):
        yield "The steps of hiring that come before the tool’s."
    if not options.features:
        yield "Why the rates differ: no columns were named as qualifications or proxies."
    if not options.by:
        yield "Each job separately: pooling jobs can create a gap or hide one."
    if options.features and options.groups:
        yield "Why the rates differ between the groups that the auditor added."
    examples = "Other" if options.groups else "Religion, national origin and other"
    yield f"{examples} protected characteristics."
    yield "Whether the tool predicts performance in the job."


def method_notes(recorded: Recorded, options: RecordsOptions) -> Iterator[str]:
    yield (
        "Each impact ratio divides a category's unrounded rate by the highest rate in its table. "
        "Exactly four-fifths is not below four-fifths. People of unknown category are never the "
        "reference, and people without an outcome are not counted as rejected."
    )
    if recorded.lists is None:
        yield (
            "Rates have Wilson intervals, which are combined into the ratio's (MOVER). The test "
            "is Fisher's exact test, two-sided, with the pooled z beside it."
        )
    else:
        yield (
            "Candidates in one list compete, so the list is the unit: Wilson and MOVER intervals "
            "and the z test are widened by the variance between lists."
        )
    yield (
        "A p-value is multiplied by half the number of categories in its table, because the "
        "reference was picked from the data, and then adjusted over all tests by Holm's method. "
        "An interval's upper limit allows for each category that could have come top. "
        "Shortfall is against the two groups' pooled rate."
    )
    if recorded.median is not None:
        yield "One median serves every table and job. It includes people of unknown category."
    yield from _reading_notes(recorded, options)
    yield from _judging_notes(recorded, options)


def _reading_notes(recorded: Recorded, options: RecordsOptions) -> Iterator[str]:
    for field, follow_up in FOLLOW_UPS.items():
        if header := recorded.columns.get(follow_up.key):
            noun = ASKED[field].noun
            yield (
                f"A yes under {quoted(header)} counts as {follow_up.group}, whatever the {noun}. "
                f"Everyone else counts under their {noun}."
            )
    for table in recorded.tables:
        if table.non_binary and (note := BY_KEY[table.attribute].beside_note):
            yield note
    if header := recorded.columns.get("born"):
        yield f"Age is in whole years on the day of applying, from {quoted(header)}."
    if joined := recorded.sources.joined:
        yield (
            f"Rows of {joined.file.name} were matched by {quoted(joined.on)}, ignoring letter case "
            "and leading zeros. An applicant with no match is of unknown category."
        )
    if options.sheet and not recorded.sources.sheets:
        yield f"The applicants were read from the sheet {quoted(options.sheet)}."
    if any(line.label == REPEAT for line in recorded.accounting):
        yield "A person with several rows in one job counts once, with their best outcome."


def _judging_notes(recorded: Recorded, options: RecordsOptions) -> Iterator[str]:
    if options.exclude_small:
        yield "The 2% is of each table's known people. An excluded category is never the reference."
    if recorded.grades and not options.passing:
        yield "No passing grade was given, so each grade is judged, together with those above it."
    if recorded.jobs:
        yield (
            "The ratio within jobs is Mantel and Haenszel's, tested with a continuity correction. "
            "A single job can flag the audit; a clear verdict rests on the within-job ratios, and "
            "on each pooled ratio that the mix of jobs does not distort."
        )
    if recorded.stages:
        yield "Each step of the funnel is measured among those who reached the stage before it."
