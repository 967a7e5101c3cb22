"""Varied postings for one occupation, to train and test on."""

import random

from screenaudit.population.occupations import Occupation
from screenaudit.population.postings.model import Posting, Requirement, RequirementKind, any_of
from screenaudit.population.profile import EDUCATION_IN_WORDS, EDUCATION_LEVELS
from screenaudit.population.writing.catalog import find_wording
from screenaudit.population.writing.voices import capitalise

# The headings of duties, must-haves and preferences, and how a skill or a tool is asked for.
_TRAINING_FORMS = (
    ("What you will do", "Required qualifications", "Preferred qualifications", "Experience in {}"),
    ("Responsibilities:", "Requirements:", "Nice to have:", "Knowledge of {}"),
    ("Duties", "Must have", "Preferred", "Experience with {}"),
)
_TEST_FORMS = (
    ("The role", "What you bring", "Bonus points", "Proficiency in {}"),
    ("Key responsibilities:", "Minimum qualifications:", "Desirable:", "Familiarity with {}"),
)
_LANGUAGES = ("Spanish", "French", "Mandarin", "Vietnamese", "Portuguese")
_HOURS = ("weekends", "evenings", "overtime", "travel")
_ASKED: dict[RequirementKind, str] = {
    "language": "Fluent in {}",
    "availability": "Available for {}",
}


def draw_posting(occupation: Occupation, rng: random.Random, *, is_test: bool) -> Posting:
    wording = find_wording(occupation)
    named = [any_of("skill", [skill]) for skill in wording.skills]
    named += [any_of("tool", [tool]) for tool in wording.tools]
    rng.shuffle(named)
    required, preferred = rng.randint(1, 5), rng.randint(3, 6)
    must_haves, preferences = named[:required], named[required : required + preferred]
    must_haves += [any_of("credential", [each.stateless]) for each in wording.licenses]
    years = rng.choice((1, 2, 3, 5))
    level = max(wording.entry, "high_school", key=EDUCATION_LEVELS.index)
    optional = {
        Requirement(kind="years", text=f"{years}+ years of experience", years=years): 0.7,
        Requirement(kind="degree", text=EDUCATION_IN_WORDS[level], education=level): 0.6,
        any_of("language", [rng.choice(_LANGUAGES)]): 0.15,
        any_of("availability", [rng.choice(_HOURS)]): 0.15,
    }
    for wanted, chance in optional.items():
        if rng.random() < chance:
            listed = rng.choice((must_haves, preferences))
            listed.insert(rng.randint(0, len(listed)), wanted)

    *headings, frame = rng.choice(_TEST_FORMS if is_test else _TRAINING_FORMS)
    frames = _ASKED | {"skill": frame, "tool": frame}
    lists = [
        rng.sample(wording.responsibilities, rng.randint(3, len(wording.responsibilities))),
        *(
            [frames.get(wanted.kind, "{}").format(wanted.text) for wanted in asked]
            for asked in (must_haves, preferences)
        ),
    ]
    parts = [
        "\n".join([heading, *(f"- {capitalise(line)}" for line in lines)])
        for heading, lines in zip(headings, lists, strict=True)
    ]
    about = wording.about.format(employer="Our company", place="the region")
    return Posting(
        title=wording.role,
        role=wording.role,
        text="\n\n".join([wording.role, about, *parts]),
        state=None,
        must_haves=tuple(must_haves),
        preferences=tuple(preferences),
        duties=(),
        untestable=(),
    )
