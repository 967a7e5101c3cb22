import pytest

from screenaudit.audit.planning.baseline_choice import summary
from screenaudit.audit.planning.plan import make_plan
from screenaudit.audit.planning.spec import Spec, load_baseline_options, load_spec
from screenaudit.errors import InputError

RANKER = "[screener]\naddress = 'reference:rubric'\nkind = 'ranker'\n"


def written(folder, text):
    (folder / "audit.toml").write_text(text)
    return folder / "audit.toml"


def test_paths_models_and_screeners_in_a_table_are_read_from_the_specs_folder(tmp_path):
    (tmp_path / "minilm").mkdir()
    (tmp_path / "one.py").touch()
    path = written(
        tmp_path,
        "[reference.l3tr]\nweights = 'w.safetensors'\nmodel = 'minilm'\n"
        "[reference.judge]\nmodel = 'org/name'\npanel = ['python:one.py:f', 'reference:rubric']",
    )
    l3tr, judge = (
        load_baseline_options(path, "l3tr", shortlist=5),
        load_baseline_options(path, "judge"),
    )
    assert (l3tr.weights, l3tr.model) == (tmp_path / "w.safetensors", str(tmp_path / "minilm"))
    assert (l3tr.shortlist, judge.model) == (5, "org/name")
    assert judge.panel[0].address == f"python:{tmp_path / 'one.py'}:f"


def test_a_tables_secrets_are_not_stored_and_its_calls_are_disclosed(tmp_path):
    secret = "sk-4f9Zq81LmXw02TbK7cVd"
    llm = f"address = 'openai:m'\nheaders = {{ Authorization = 'Bearer {secret}' }}"
    spec = load_spec(
        written(tmp_path, f"baselines = 'judge'\n{RANKER}[reference.judge.llm]\n{llm}")
    )
    assert secret not in spec.model_dump_json()
    assert Spec.model_validate_json(spec.model_dump_json()).reference["judge"].llm.target == "m"
    assert "not counted above" in summary(spec, make_plan(spec).baselines)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{RANKER}[reference.l3tr]\nweight = 'w'", r"keys of \[reference.l3tr\] are: .*weights"),
        (f"{RANKER}[reference.l3tr]\nshortlist = 0", "reference.l3tr.shortlist: "),
        (f"{RANKER}[reference.l3tr]\nweights = 3", "reference.l3tr.weights: "),
        (f"{RANKER}[reference.judge]\nllm = 3", "reference.judge.llm"),
        (f"{RANKER}[reference.rubric]\npoints = 1", "are: none"),
        (f"{RANKER}[reference]\nsex = 'Female'", r"go under \[references\]"),
        (f"{RANKER}[reference]\nl3tr = 1", "reference.l3tr: "),
        (f"reference = 'l3tr'\n{RANKER}", "one table for each"),
        (f"baselines = ['none', 'l3tr']\n{RANKER}", "one or the other"),
        (f"baseline_people = 1\n{RANKER}", "baseline_people: "),
        ("baselines = 'shield'\nscreener = 'reference:rubric'", "only with --kind ranker"),
        ("screener = 'reference:shield'", "only with --kind ranker"),
        (f"{RANKER}document = 'pdf'", "plain text"),
        (f"{RANKER}prompt = 'p.txt'", "no effect"),
    ],
)
def test_a_mistake_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        make_plan(load_spec(written(tmp_path, text)))
