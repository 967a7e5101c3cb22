import itertools
from collections import Counter

import numpy as np
import pytest

from screenaudit import InputError
from screenaudit.population.interviews import catalog
from screenaudit.population.interviews.catalog import FAMILIES, SKILLS, TOPICS, phrasebook
from screenaudit.population.interviews.people import SKILLED_SHARE, interviewee, twins
from screenaudit.population.interviews.questions import understand
from screenaudit.population.interviews.speech import answer, describe
from tests.population.stated_facts import facts_in

PEOPLE = [interviewee(5, number) for number in range(3000)]
MENTORING = "Have you mentored anyone?"


def lists_in(table):
    for value in table.values():
        yield from lists_in(value) if isinstance(value, dict) else [value]


def test_no_phrasing_is_in_two_sets_or_inside_another():
    clauses = [it for topic in TOPICS.values() for it in topic.clauses.values()]
    books = [phrasebook(name) for name in (*FAMILIES, "test")]
    lists = [it for book in books for part in book for it in lists_in(part)]
    fresh = phrasebook("fresh")
    lists += [*lists_in(fresh.clauses), *fresh.manner["fact"].values()]
    lists += fresh.manner["nothing"].values()
    assert all(lists)
    everything = Counter(itertools.chain(*lists))
    assert [text for text, count in everything.items() if count > 1] == []
    assert {len(facts_in(clause)) for clause in itertools.chain(*clauses)} == {1}


def test_people_speak_only_their_own_set_of_phrasings():
    def sentences(phrasings):
        people = [interviewee(5, number, phrasings) for number in range(200)]
        said = [it for p in people for it in (describe(p), answer(p, [MENTORING]))]
        return {part.rstrip(".") for it in said for part in it.text.replace("!", ".").split(". ")}

    assert not (sentences("test") | sentences("fresh")) & set().union(*map(sentences, FAMILIES))


def test_manner_is_independent_of_skill():
    ability = [[person.ability[skill] for skill in SKILLS] for person in PEOPLE]
    manner = [person.manner for person in PEOPLE]
    between = np.corrcoef(ability, manner, rowvar=False)[: len(SKILLS), len(SKILLS) :]
    assert np.abs(between).max() < 3.5 / len(PEOPLE) ** 0.5
    assert np.mean([p.has("leadership") for p in PEOPLE]) == pytest.approx(SKILLED_SHARE, abs=0.025)


def test_knowing_every_fact_still_leaves_doubt():
    topics = [name for name, topic in TOPICS.items() if topic.skill == "leadership"]
    records = [tuple(map(person.facts.get, topics)) for person in PEOPLE]
    counts = Counter(zip(records, (p.has("leadership") for p in PEOPLE), strict=True))
    best = sum(max(counts[it, True], counts[it, False]) for it in set(records)) / len(PEOPLE)
    assert 0.85 < best < 0.93


def test_every_fact_that_a_person_states_is_true():
    for person in PEOPLE[:150]:
        for speech in (describe(person), answer(person, ["Describe your leadership."])):
            assert facts_in(speech.text) <= set(person.facts.items())


def test_the_modest_twin_volunteers_less_and_answers_a_direct_question_alike():
    volunteered = Counter()
    for pair in map(twins, PEOPLE[:200]):
        modest, boastful = (facts_in(describe(twin).text) for twin in pair)
        assert modest <= boastful
        volunteered.update(modest=len(modest), bold=len(boastful))
        modest, boastful = (facts_in(answer(twin, [MENTORING]).text) for twin in pair)
        assert modest == boastful
    assert volunteered["bold"] > 4 * volunteered["modest"] > 0


def test_twins_in_wording_only_state_the_same_facts_in_other_words():
    for person in PEOPLE[:100]:
        modest, boastful = (describe(twin).text for twin in twins(person, wording_only=True))
        assert facts_in(modest) == facts_in(boastful)
        assert modest != boastful


@pytest.mark.parametrize(
    ("questions", "reach", "topic"),
    [
        (["Have you ever supervised anyone?"], "topic", "team"),
        (["Nice work on the data. Have you had to persuade someone?"], "topic", "persuading"),
        ([MENTORING, "Can you give me an example?"], "topic", "coaching"),
        (["How is your communication?"], "skill", "presenting"),
        (["What are your strengths?"], "open", "team"),
        (["Which colour do you like?"], "unrelated", None),
    ],
)
def test_a_free_form_question_is_understood(questions, reach, topic):
    meaning = understand(questions)
    assert (meaning.reach, next(iter(meaning.topics), None)) == (reach, topic)


def test_a_voice_rewords_the_draft_and_a_refusal_leaves_it():
    draft, prompts = answer(PEOPLE[0], [MENTORING]), []
    assert answer(PEOPLE[0], [MENTORING], prompts.append) == draft
    assert draft.text in prompts[0] and MENTORING in prompts[0]
    voiced = answer(PEOPLE[0], [MENTORING], lambda _: " Reworded. ")
    assert voiced == draft._replace(text="Reworded.", voiced=True)


def test_a_job_names_its_skill():
    assert catalog.skill_named(catalog.assessing("Nurse", "Problem-Solving")) == "problem solving"
    assert catalog.skill_named("A nurse with leadership") is None
    with pytest.raises(InputError, match="The skills are: leadership"):
        catalog.find_skill("juggling")
