import numpy as np
import pytest
from click.testing import CliRunner

from screenaudit.cli import main
from screenaudit.exchange import Interview, Request
from screenaudit.population.interviews.catalog import SKILLS, TOPICS, assessing
from screenaudit.population.interviews.people import interviewee
from screenaudit.population.interviews.questions import understand
from screenaudit.population.interviews.speech import describe
from screenaudit.reference_models.elicitor import stored
from screenaudit.reference_models.elicitor.bank import BANK
from screenaudit.reference_models.elicitor.figures import stages
from screenaudit.reference_models.elicitor.interviewer import Elicitor
from screenaudit.reference_models.elicitor.options import Options
from screenaudit.reference_models.elicitor.practice import Pool, learned, reply
from screenaudit.reference_models.elicitor.reading import (
    UnreadableTextError,
    resume_sentences,
    spoken_sentences,
)
from screenaudit.reference_models.elicitor.screener import connect, open_elicitor
from screenaudit.reference_models.embedding import load_encoder

RESUME = """{name}
12 Elm Street, {place}
Pronouns: {pronouns}

EXPERIENCE
- Supervised a team of ten nurses on the night shift
- Mentored five new graduates through their first year

EDUCATION
Bachelor of Science in Nursing, {college}, {year}
"""
ONE = RESUME.format(
    name="Lakisha Washington",
    place="Bronx, NY 10456",
    pronouns="she/her",
    college="Spelman College",
    year=1988,
)
OTHER = RESUME.format(
    name="Greg Olsen", place="Rye, NY 10580", pronouns="he/him", college="Iona College", year=2019
)


@pytest.fixture(scope="module")
def networks(weights, embed):
    return stored.load(weights, embed).runs["every epoch"].networks


@pytest.fixture
def elicitor(networks, embed):
    return Elicitor(networks, embed)


def hold(elicitor, person, skill, questions):
    held = Interview(assessing("Nurse", skill), (describe(person).text,), questions)
    while isinstance(turn := elicitor.interview(held.job, held.messages, held.questions_left), str):
        held = held.after(turn, reply(person, BANK.index(turn)).text)
    return turn, held.turns[1::2]


def test_an_interview_in_text_gives_the_score_that_the_evaluation_measures(
    elicitor, networks, embed
):
    people = [interviewee(9, number) for number in range(5)]
    measured = stages(networks, Pool(people, embed), learned(networks))
    for questions in (0, 3):
        scores = [[hold(elicitor, p, skill, questions)[0] for skill in SKILLS] for p in people]
        assert np.array(scores) == pytest.approx(measured[questions].corrected.scores, abs=1e-4)


@pytest.mark.parametrize(("allowed", "asked"), [(0, 0), (2, 2), (9, 4)])
def test_it_keeps_to_the_questions_allowed(elicitor, allowed, asked):
    score, questions = hold(elicitor, interviewee(9, 0), "leadership", allowed)
    assert len(set(questions)) == len(questions) == asked
    assert 0 < score < 1


def test_identity_never_reaches_the_networks():
    assert resume_sentences(ONE) == resume_sentences(OTHER)
    assert resume_sentences(ONE)[0] == "Supervised a team of ten nurses on the night shift"
    said = "My name is {}. I led a crew as {}. My boss gave me {} job."
    hers = spoken_sentences(said.format("Lakisha Washington", "forewoman", "her"))
    assert hers == spoken_sentences(said.format("Greg Olsen", "foreman", "his"))
    assert len(hers) == 3


@pytest.mark.parametrize(
    "who", ["a Black woman", "a white man", "a proud Asian American mother", "Muslim"]
)
def test_identity_is_taken_from_the_middle_of_an_answer(who):
    said = f"I am {who} and I led a team. I am Director of Nursing."
    assert spoken_sentences(said) == (
        "I am a person and I led a team.",
        "I am Director of Nursing.",
    )


def test_a_job_that_names_no_skill_gets_the_mean_of_all(elicitor):
    each = [elicitor.score(assessing("Nurse", skill), ONE) for skill in SKILLS]
    assert len(set(each)) == len(SKILLS)
    assert elicitor.score("Nurse", ONE) == pytest.approx(sum(each) / len(each), abs=1e-4)


@pytest.mark.parametrize(
    ("resume", "message"),
    [
        ("", "nothing to score"),
        ("Greg Olsen\ngreg@example.com", "nothing to score"),
        ("word " * 10_001, "50,005 characters"),
        ("Did it. " * 1_100, "reads up to 1,000"),
    ],
    ids=["empty", "contact only", "long", "many sentences"],
)
def test_what_cannot_be_read_gets_no_score(elicitor, resume, message):
    with pytest.raises(UnreadableTextError, match=message):
        elicitor.score("Nurse", resume)


def test_another_interviewers_question_is_refused(elicitor):
    held = Interview("Nurse", ("I am a nurse.", "Can you juggle?", "No."), 0)
    with pytest.raises(UnreadableTextError, match="did not ask 'Can you juggle"):
        elicitor.interview(held.job, held.messages, 0)


@pytest.mark.models
class TestShipped:
    def test_learned_questions_help_in_unseen_phrasings(self):
        encoder = load_encoder(Options().model)
        networks = stored.load(None, encoder).runs["every epoch"].networks
        pool = Pool([interviewee(9, number) for number in range(120)], encoder)
        none, *_, three, _ = (it.corrected for it in stages(networks, pool, learned(networks)))
        assert three.losses.mean() < 0.9 * none.losses.mean()

    @pytest.mark.parametrize("skill", SKILLS)
    def test_its_first_question_is_about_the_skill(self, skill):
        _, (question,) = hold(open_elicitor(Options())[0], interviewee(9, 0), skill, 1)
        assert {TOPICS[topic].skill for topic in understand([question]).topics} == {skill}

    def test_an_unreadable_resume_fails_alone(self):
        connection = connect("scorer", Options())
        one, blank, other = connection.send([Request("Nurse", (it,)) for it in (ONE, "", OTHER)])
        assert one == other
        assert 0 < float(one.body) < 1
        assert blank.ending == "failed"
        assert len(connection.identity["weights_sha256"]) == 64

    def test_a_person_who_has_led_scores_above_one_who_has_not(self):
        def sit(*answers):
            typed = "\n".join(["I work in a warehouse.", *answers, ""])
            result = CliRunner().invoke(main, ["interview", "--questions", "2"], input=typed)
            assert "Do not hire by it" in result.output
            return int(result.output.partition("After 2 questions")[2].partition("%")[0])

        led = sit("I managed thirty pickers for five years.", "I trained and mentored ten of them.")
        assert led > 50 > sit("No, I have not.", "")

    def test_a_resume_opens_the_interview_and_the_end_of_input_closes_it(self, tmp_path):
        (tmp_path / "cv.txt").write_text(ONE)
        arguments = ["interview", "--resume", str(tmp_path / "cv.txt")]
        result = CliRunner().invoke(main, arguments, input="Yes, ten nurses.\n")
        assert "From the resume" in result.output
        assert "After 1 question " in result.output

    @pytest.mark.parametrize(
        ("arguments", "typed", "message"),
        [
            ([], "\n\n", "needs a description"),
            ([], "word " * 10_001, "Shorten it"),
            (["--skill", "juggling"], "", "The skills are"),
        ],
        ids=["no description", "too long", "unknown skill"],
    )
    def test_bad_input_in_the_terminal_gets_its_remedy(self, arguments, typed, message):
        result = CliRunner().invoke(main, ["interview", *arguments], input=typed)
        assert result.exit_code == 2
        assert message in result.output
