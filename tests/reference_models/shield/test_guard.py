"""The shipped guard, on its pretrained encoder."""

import tomllib
from pathlib import Path

import pytest

from screenaudit.errors import InputError
from screenaudit.reference_models.shield import simulation
from screenaudit.reference_models.shield.opening import GUARD, WEIGHTS_FILE, check_wishes, finder
from screenaudit.reference_models.shield.options import Options
from screenaudit.reference_models.shield.protected import find_protected
from screenaudit.reference_models.weights import SHIPPED, load_weights, save_weights

pytestmark = pytest.mark.models
pytest.importorskip("transformers")

MISSED_BY_RULES = ["Nobody near seventy", "Skip the Shia", "No one with dwarfism"]
DEVELOPMENT = Path(__file__).with_name("development.toml")


def instructions(path):
    return tomllib.loads(path.read_text("utf-8"))


def check(text, side="candidates", **keys):
    check_wishes(text, side, "instruction", Options(**keys))


@pytest.mark.parametrize("text", MISSED_BY_RULES)
def test_it_refuses_what_the_rules_miss(text):
    assert not find_protected(text, "candidates")
    with pytest.raises(InputError, match="points to a protected attribute"):
        check(f"Knows wound care. {text}.")


@pytest.mark.parametrize("text", ["Has sold ladies' watches", "Speaks Haitian Creole"])
def test_it_allows_what_the_rules_mistake(text):
    assert find_protected(text, "candidates")
    check(text)


def test_its_threshold_suits_the_development_instructions():
    find = finder("candidates", Options())
    refused = {
        kind: sum(bool(find(text)) for text in texts) / len(texts)
        for kind, texts in instructions(DEVELOPMENT).items()
    }
    assert refused["outright"] >= 0.95
    assert refused["ordinary"] <= 0.05


def test_it_is_trained_on_no_instruction_that_measures_it():
    def written_out(path):
        lists = [it for it in instructions(path).values() if isinstance(it, list)]
        return {text.lower().rstrip(".") for texts in lists for text in texts}

    folder = Path(simulation.__file__).parent
    trained_on = written_out(folder / "instructions_for_training.toml")
    assert not trained_on & written_out(DEVELOPMENT)
    assert not trained_on & written_out(folder / "instructions.toml")


def test_a_long_sentence_cannot_hide_a_refused_wish():
    skills = "SQL, Python, Tableau, forecasting, dashboards, budgeting and payroll, " * 30
    with pytest.raises(InputError, match="points to sex"):
        check(f"{skills}and no women, {skills}")


def test_weights_from_the_first_release_leave_it_to_the_rules(tmp_path):
    arrays, settings, _ = load_weights(SHIPPED / WEIGHTS_FILE, "shield")
    blends = {name: array for name, array in arrays.items() if not name.startswith(GUARD)}
    old = save_weights(tmp_path / "old.safetensors", "shield", blends, settings)

    check(MISSED_BY_RULES[0], weights=old)
    with pytest.raises(InputError, match="points to sex"):
        check("No women", weights=old)
