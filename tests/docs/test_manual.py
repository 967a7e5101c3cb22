"""Each page's commands, run in a copy of examples/."""

import csv
import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from screenaudit import read_results
from tests.docs import sizes
from tests.docs.pages import PAGES, ROOT, Block, blocks, prose
from tests.docs.reader import Reader
from tests.report.test_archival import certificate_file
from tests.screeners.servers import completion, serving

VENDOR = "docs/guides/vendor.md"
AFTER_VENDOR = {"docs/guides/regulator.md", "docs/reference/evidence.md"}
DEPLOYMENT = "docs/reference/deployment.md"
METHODS = "docs/methods.md"
LEFT_BEHIND = shutil.ignore_patterns("out", "screenaudit-*", "signer*", "*.toml", "__pycache__")
USE_MODELS = ("baselines",)


def answer(call):
    if "messages" in call.json:
        return completion("openai", f'{{"score": {1 + len(call.prompt) % 10}}}')
    assert call.headers["Authorization"] == "Bearer a-token"
    return {"results": [{"fit": len(call.json["candidate"]["cv"])}]}


def fill_in_scores():
    sheet = Path("out/round/scores.csv")
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    lines = (f"{row['file']},{number % 7}" for number, row in enumerate(rows))
    sheet.write_text("\n".join(["file,score", *lines]))


@contextmanager
def reading(page, clone, examples=None, **how):
    """A reader with a clone of their own, and the things that the pages tell them to bring."""
    folder = clone / "examples"
    shutil.copytree(examples or ROOT / "examples", folder, ignore=None if examples else LEFT_BEHIND)
    Image.new("RGB", (8, 8)).save(folder / "logo.png")
    certificate_file(folder)
    with pytest.MonkeyPatch.context() as patch, serving(answer) as mock:
        patch.chdir(clone if page == "README.md" else folder)
        patch.setattr(sys, "path", [*sys.path])
        for name, value in sizes.CONSTANTS.items():
            patch.setattr(name, value)
        for name in ("SCREENAUDIT_DATA", "SCREENAUDIT_DATABASE", "SCREENAUDIT_KEY_PASSWORD"):
            patch.delenv(name, raising=False)
        for name, value in {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "SCREENAUDIT_PDF_PASSPHRASE": "open sesame",
            "ATS_TOKEN": "a-token",
            "OPENAI_API_KEY": "a-key",
            "OPENAI_BASE_URL": mock.url,
            "ANTHROPIC_BASE_URL": mock.url,
            "GOOGLE_GEMINI_BASE_URL": mock.url,
            "NO_PROXY": f"127.0.0.1,{os.environ.get('NO_PROXY', '')}",
        }.items():
            patch.setenv(name, value)
        stand_ins = {"https://ats.example.com": mock.url, "http://localhost:11434": mock.url}
        stand_ins |= how.pop("stand_ins", {})
        between = {"screenaudit run --screener files:": fill_in_scores}
        try:
            with Reader(page, patch, stand_ins=stand_ins, between=between, **how) as reader:
                yield reader
        finally:
            for name, module in list(sys.modules.items()):
                if str(vars(module).get("__file__")).startswith(str(clone)):
                    del sys.modules[name]
    if reader.missing_tools:
        pytest.skip(f"all else ran, but these are not installed: {reader.missing_tools}")


@pytest.fixture(scope="module")
def vendors_folder(tmp_path_factory):
    with reading(VENDOR, tmp_path_factory.mktemp("vendor")) as reader:
        reader.follow()
        return Path.cwd()


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.models] * any(name in page for name in USE_MODELS))
        for page in PAGES
        if page not in {VENDOR, DEPLOYMENT, METHODS, *AFTER_VENDOR}
    ],
)
def test_a_page_can_be_followed(page, tmp_path):
    with reading(page, tmp_path) as reader:
        reader.follow()


@pytest.mark.parametrize("page", sorted(AFTER_VENDOR))
def test_a_page_can_be_followed_after_the_vendors_guide(page, vendors_folder, tmp_path):
    with reading(page, tmp_path, vendors_folder) as reader:
        reader.follow()


def test_the_deployment_page_can_be_followed(new_database, tmp_path):
    from distributed import LocalCluster

    shape = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp://"}
    quiet = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(host="127.0.0.1", **shape, **quiet) as cluster:
        stand_ins = {
            "tcp://127.0.0.1:8786": cluster.scheduler_address,
            "postgresql://audit@db.example.com/audits": new_database(),
            "postgresql://screenaudit:PASSWORD@db.example.com/screenaudit": new_database(),
            "$EMPTY_DATABASE": new_database(),
            "/srv": str(tmp_path),
        }
        with reading(DEPLOYMENT, tmp_path, stand_ins=stand_ins) as reader:
            reader.follow()


def test_at_full_size_the_vendors_example_passes_the_gate(tmp_path):
    spec, gate, *_ = blocks(VENDOR)
    with reading(VENDOR, tmp_path, full_size=True) as reader:
        reader.read(spec)
        reader.read(gate)
        assert Path("out/v2/attestation.pdf").is_file()
        assert read_results("out/v2").scope == "full"


def test_the_worked_example_gives_the_figures_of_its_own_command(tmp_path):
    with reading(METHODS, tmp_path, full_size=True) as reader:
        reader.follow()
        results = read_results("out/worked")
    text = " ".join(prose(METHODS).replace("\N{MINUS SIGN}", "-").split())
    gaps = [m for m in results.measures if (m.measure, m.scale) == ("redlining", "score")]
    for m in gaps[:3]:
        p = np.format_float_positional(m.p_beyond, 2, fractional=False)
        row = f"| {m.group} | {m.value:.2f} | {m.low:.2f} to {m.high:.2f} | {p} | {m.verdict} |"
        assert row in text
    assert f"(SD) of {gaps[0].details['sd']:.2f}." in text
    assert f"has {gaps[0].p_adjusted / gaps[0].p_value:.0f} tests" in text
    for shown in (results.examples[0].first, results.examples[0].second):
        assert f"{shown.result.split()[-1]} as {shown.text.splitlines()[0]} of" in text


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("ruby", "puts 1\n", "No test reads"),
        ("", "screenaudit init\n", "No test reads"),
        ("text", "$ screenaudit init\n", "belong in an sh block"),
        ("sh", "no-such-tool\n", "No test runs"),
        ("sh", "screenaudit init --no-such-flag\n", "No such option"),
        ("sh", "screenaudit plan --screener https://ats.invalid\n", "has no stand-in"),
        ("sh", "screenaudit init  # exits with 2\n", "Wrote"),
        ("sh", "python -m benchmarks.rounding --fast\n", "takes no flags"),
        ("output", "Never printed\n", "The command printed"),
    ],
)
def test_a_block_that_is_wrong_or_not_covered_fails(language, text, complaint, tmp_path):
    with reading(VENDOR, tmp_path) as reader, pytest.raises(AssertionError, match=complaint):
        reader.read(Block("here", language, None, text))
