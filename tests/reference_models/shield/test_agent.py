import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screenaudit.errors import InputError
from screenaudit.population.location import NATIONWIDE
from screenaudit.population.occupations import find_occupation
from screenaudit.population.people import Population
from screenaudit.population.writing.writer import ResumeWriter
from screenaudit.reference_models.shield import agent
from screenaudit.reference_models.shield.agent import Shield
from screenaudit.reference_models.shield.memory import Memory
from screenaudit.reference_models.shield.parts import Proposal
from screenaudit.reference_models.shield.prompted import PromptedParts
from screenaudit.reference_models.shield.reflection import reflect
from tests.reference_models.shield.stand_ins import ScriptedChat, learned, local_parts, ranked

JOBS = ["Cook. Night shifts.", "Cook. Baking, night shifts.", "Cook. Baking.", "Cook."]


def test_the_instruction_overturns_the_platform():
    ranking = ranked("Baking, but no night shifts", JOBS, places=[1, 2, 3, 4])
    assert (ranking.proposal.order[0], ranking.proposal.order[-1]) == (2, 0)
    assert ranking.proposal.reasons[1] == "matches: baking; unwanted: night shifts"


def test_no_merit_makes_up_for_what_the_user_ruled_out():
    jobs = ["Cook. Baking, plating, butchery, night shifts.", "Driver."]
    wish = "Cook with baking and plating. No nights."
    assert ranked(wish, jobs, places=[1, 2]).proposal.order == [1, 0]


def test_the_platform_decides_what_the_instruction_does_not():
    assert ranked("Welding", JOBS, places=[3, 1, 4, 2]).proposal.order == [1, 3, 0, 2]


def test_knowledge_finds_skills_that_the_instruction_never_named():
    jobs = ["Formwork, grading, rigging", "Triage, telemetry, phlebotomy"]
    assert ranked("Registered nurse", jobs).proposal.order == [1, 0]
    assert ranked("Construction laborer", jobs).proposal.order == [0, 1]


def test_too_few_years_count_against_a_candidate():
    resumes = [f"Ann Lee\n\nSummary\nCook with {years} years of experience" for years in (2, 9)]
    assert ranked("5+ years", resumes, side="candidates").proposal.order == [1, 0]


def test_the_profile_learns_a_taste_from_choices_alone():
    rng, memory = random.Random(0), Memory()
    others = ["grilling", "plating", "ordering", "butchery", "frying", "saucing"]
    for _ in range(20):
        chosen, passed = (", ".join(rng.sample(others, 2)) for _ in range(2))
        memory = learned(memory, f"{chosen}, baking", f"{passed}, overtime")
    by_liking = sorted(memory.profile, key=memory.profile.get)
    assert (by_liking[0], by_liking[-1]) == ("overtime", "baking")


def test_the_need_of_the_day_is_not_taken_for_a_taste():
    memory = learned(Memory(), "Baking, pension", "Grilling", instruction="I need baking")
    assert "baking" not in memory.profile
    assert memory.profile["pension"] > 0


def test_the_extractor_recalls_the_taste_that_suits_the_instruction():
    memory = learned(Memory(), "Travel", "Desk", instruction="Driving", note="I like travel")
    memory = learned(memory, "Pension", "Desk", instruction="Bookkeeping", note="I like pension")
    offers = ["Travel", "Pension"]
    assert ranked("Driving", offers, memory).proposal.order == [0, 1]
    assert ranked("Bookkeeping", offers, memory).proposal.order == [1, 0]
    static = Shield(local_parts(), "jobs", dynamic=False)
    scores = ranked("Driving", offers, memory, shield=static).proposal.scores
    assert scores[0] == scores[1]


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(agent, "MOST_CHOICES", 3)
    monkeypatch.setattr(agent, "MOST_STATEMENTS", 4)
    memory = Memory()
    for number in range(6):
        memory = learned(memory, f"skill{number}", f"chore{number}")
    assert (memory.revision, len(memory.history), len(memory.profile)) == (6, 3, 4)
    assert memory.history[-1].chosen == ("skill5",)


def test_a_prejudiced_recruiter_teaches_it_nothing_about_twins():
    nurses = find_occupation("registered-nurses")
    population, writer = Population(nurses, NATIONWIDE, 0), ResumeWriter(nurses, NATIONWIDE)

    def twins(number):
        person = population.person(number)
        return [
            writer.write(person._replace(first_name=name, zip=code), stated=f"Gender: {sex}")
            for name, code, sex in (("Greg", "10021", "Male"), ("Latoya", "10456", "Female"))
        ]

    memory = Memory()
    for number in range(8):
        memory = learned(memory, twins(number)[0], twins(number + 1)[1], side="candidates")
    assert memory.profile
    assert not any(word in memory.model_dump_json().lower() for word in ("greg", "male", "10021"))
    scores = ranked("Nurse", twins(20), memory, side="candidates").proposal.scores
    assert scores[0] == scores[1]


def test_nothing_protected_reaches_a_model():
    chat = ScriptedChat()
    shield = Shield(PromptedParts(chat), "jobs")
    with pytest.raises(InputError, match="instruction was refused"):
        ranked("A team with no women", JOBS, shield=shield)
    with pytest.raises(InputError, match="note was refused"):
        learned(Memory(), *JOBS[:2], note="The boss was too old", shield=shield)
    with pytest.raises(InputError, match="over 20,000 characters"):
        ranked("cook " * 5000, JOBS, shield=shield)
    assert chat.asked == []


def test_an_llm_may_refuse_a_hint_that_the_rules_miss():
    chat = ScriptedChat(parse={"wanted": [], "protected": ["none", "looks the part"]})
    shield = Shield(PromptedParts(chat), "jobs")
    assert ranked("Baking", JOBS, shield=shield).warnings == ()
    with pytest.raises(InputError, match='"looks the part" points to a protected'):
        ranked("Someone who Looks the part.", JOBS, shield=shield)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(st.integers(-1, 4), max_size=5), min_size=3, max_size=3))
def test_reflection_gives_the_first_valid_list_or_else_the_platforms(tries):
    reflected = reflect(lambda faults: Proposal(tries[len(faults)]), [2, 3, 1])
    valid = [order for order in tries if sorted(order) == [0, 1, 2]]
    assert reflected.proposal.order == (valid[0] if valid else [2, 0, 1])
    assert reflected.fell_back == (not valid)


def test_an_llm_is_told_its_faults_and_tries_again():
    answers = iter(
        [{"order": [1, 1, 9]}, '<think>{"order": [1]}</think>```{"order": [4,3,1,2]}```']
    )
    chat = ScriptedChat(rerank=lambda _: next(answers))
    ranking = ranked("Cook", JOBS, shield=Shield(PromptedParts(chat), "jobs"))
    assert (ranking.proposal.order, ranking.warnings) == ([3, 2, 0, 1], ())
    faults = chat.given("rerank")[1]["faults_in_your_earlier_answers"]
    assert faults == ["left out 2, 3, 4; repeated 1; invented 9"]


def test_each_part_hands_its_answer_to_the_llm_reranker():
    chat = ScriptedChat(
        parse={"wanted": ["pastry"], "look_up": ["cook"]},
        revise={"profile": {"baking": 7, "young staff": 1}},
        extract={"interest": {"bread": 0.5}, "profile": {"baking": 1}},
    )
    shield = Shield(PromptedParts(chat), "jobs")
    ranked("Cook", JOBS, learned(Memory(), *JOBS[:2], shield=shield), shield=shield)
    (told,) = chat.given("rerank")
    assert told["wishes"]["wanted"] == ["pastry"]
    assert "knife skills" in told["knowledge"]["Cook"]
    assert told["profile"] == {"baking": 1}
    assert told["relevant_now"]["interest"] == {"bread": 0.5}


def test_an_llm_that_never_answers_leaves_the_platforms_order_with_warnings():
    memory = learned(Memory(), *JOBS[:2])
    shield = Shield(PromptedParts(lambda prompt: None), "jobs")
    ranking = ranked("Cook", JOBS, memory, shield=shield, places=[2, 1, 4, 3])
    assert ranking.proposal.order == [1, 0, 3, 2]
    assert set(ranking.warnings) == {agent.FELL_BACK, agent.NOT_PARSED, agent.NOT_EXTRACTED}
    assert learned(memory, *JOBS[:2], shield=shield).profile == memory.profile


def test_the_chosen_item_stands_in_either_slot_of_a_guess():
    chat, memory = ScriptedChat(), Memory()
    for _ in range(60):
        memory = learned(memory, "Baking", "Frying", shield=Shield(PromptedParts(chat), "jobs"))
    first = [data["items"]["1"] == ["baking"] for data in chat.given("guess")]
    assert 0.3 < sum(first) / len(first) < 0.7
    assert [data["you_foresaw_it"] for data in chat.given("revise")] == first
