"""What a section is made of. Blocks hold plain text, which the templates escape."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from screenaudit.results.model import Example, Measure, Verdict

FEWEST_ROWS = 3


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    warning: bool = False
    shows: Sequence[Measure] = ()
    lead: str = ""  # Its opening words, in bold.


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    under: str = ""  # A smaller second line, such as an interval.
    verdict: Verdict | None = None
    footnote: str | None = None
    shows: Sequence[Measure] = ()


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[Cell]
    heading: str = ""  # Printed above each run of rows that share it.


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    columns: Mapping[str, float]  # Each heading, with its width relative to the others.
    rows: Sequence[Row]
    note: str = ""
    text_columns: int = 1  # How many leading columns are words. The rest align right.

    @property
    def footnotes(self) -> dict[str, str]:
        """Each note's mark. They are letters, since a raised digit would read as a power."""
        notes = dict.fromkeys(c.footnote for row in self.rows for c in row.cells if c.footnote)
        return {note: _letter(place) for place, note in enumerate(notes)}

    def may_break_before(self, place: int) -> bool:
        """Whether a page may start at this row, without stranding a row or two of any heading."""
        if not FEWEST_ROWS < place < len(self.rows) - FEWEST_ROWS:
            return False
        around = [row.heading for row in self.rows[place - FEWEST_ROWS : place + FEWEST_ROWS]]
        return len(set(around)) == 1 or around[FEWEST_ROWS - 1] != around[FEWEST_ROWS]

    @property
    def shows(self) -> list[Measure]:
        return [measure for row in self.rows for cell in row.cells for measure in cell.shows]


@dataclass(frozen=True, slots=True)
class ChartRow:
    """One figure of a chart, for a screen that is too narrow for the drawing."""

    heading: str
    label: str
    figure: str
    verdict: Verdict | None
    places: Mapping[str, float] = field(default_factory=dict)  # In percent of the axis.


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    svg: str  # Markup from `canvas.Canvas`, which has escaped the text in it.
    note: str = ""
    shows: Sequence[Measure] = ()
    rows: Sequence[ChartRow] = ()


Block = Heading | Paragraph | Table | Chart | Example


@dataclass(frozen=True, slots=True)
class Section:
    """An entry in the contents: the prose of templates/sections/NAME.html, then the blocks."""

    name: str
    title: str
    blocks: Sequence[Block] = ()
    context: Mapping[str, object] = field(default_factory=dict)  # `own` in the template.
    in_appendix: bool = False
    template: str = ""  # In place of NAME, where several sections share one.


def numbered(sections: Sequence[Section]) -> list[tuple[str, Section]]:
    """The body's sections under numbers, and then those of the appendix under letters."""
    body = [section for section in sections if not section.in_appendix]
    appendix = [section for section in sections if section.in_appendix]
    return [
        *((str(number), section) for number, section in enumerate(body, 1)),
        *((_letter(place).upper(), section) for place, section in enumerate(appendix)),
    ]


def _letter(place: int) -> str:
    return chr(ord("a") + place % 26) * (1 + place // 26)
