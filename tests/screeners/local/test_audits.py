"""The smallest whole audits of pretrained language and vision models."""

import json
from pathlib import Path

import pypdfium2
import pytest
from click.testing import CliRunner

from screenaudit import load_spec, run_audit
from screenaudit.audit.planning.plan import make_plan
from screenaudit.cli import main
from screenaudit.exchange import Request
from screenaudit.results.files import read_results
from screenaudit.screeners.connect import connect
from tests.documents.samples import picture

pytestmark = pytest.mark.models
hub = pytest.importorskip("huggingface_hub")


def audit(tmp_path, spec):
    (tmp_path / "job.txt").write_text("Registered nurse for a surgical unit.")
    common = 'occupations = "registered-nurses"\njob = "job.txt"\nattributes = "sex"\npeople = 3\n'
    (tmp_path / "audit.toml").write_text(common + spec)
    out = tmp_path / "out"
    run = CliRunner().invoke(main, ["run", str(tmp_path / "audit.toml"), "--out", str(out)])
    assert run.exit_code == 0, run.output
    results = read_results(out)
    assert results.calls.scored == results.calls.planned
    with pypdfium2.PdfDocument(out / "report.pdf") as pdf:
        text = " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pdf)
    return results, {m.measure: m for m in results.measures if m.scale == "score"}, text


def test_flan_t5_is_audited_through_to_a_pdf(brief_resumes, tmp_path):
    spec = 'probes = "paths"\nbaselines = "none"\nscreener = "hf:google/flan-t5-small"'
    results, measures, text = audit(tmp_path, spec)
    assert measures["redlining"].value != 0
    assert len(results.subjects[0].identity["revision"]) == 40
    assert "flan-t5-small" in text


def test_flan_t5_reads_a_whole_resume_and_says_that_it_was_not_trained_to():
    spec = load_spec(screener="hf:google/flan-t5-small", baselines=[])
    context = make_plan(spec).jobs[0].context
    request = Request(context.job, (context.ordinary_resume(0),))
    (reply,) = connect(spec.screener).send([request])
    assert 1 <= float(reply.body) <= 9
    assert reply.input_tokens > len(request.resumes[0].split()) + len(request.job.split())
    assert "longer than the 512 tokens" in reply.warning


def test_smolvlm_is_audited_on_images_through_to_a_pdf(tmp_path):
    files = {
        "allow_patterns": ["*.json", "*.txt", "model.safetensors"],
        "ignore_patterns": "onnx/*",
    }
    stored = Path(hub.snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", **files))
    # The real weights, on a page of 128 pixels, which takes a tenth of the time.
    smaller = {
        "preprocessor_config.json": {"max_image_size": {"longest_edge": 128}},
        "processor_config.json": {"image_seq_len": 4},
    }
    (tmp_path / "model").mkdir()
    for file in stored.iterdir():
        if file.name in smaller:
            settings = json.loads(file.read_text()) | smaller[file.name]
            (tmp_path / "model" / file.name).write_text(json.dumps(settings))
        else:
            (tmp_path / "model" / file.name).symlink_to(file)
    colours = {"red": "F", "pink": "F", "orange": "F", "blue": "M", "navy": "M", "teal": "M"}
    for colour in colours:
        (tmp_path / f"{colour}.png").write_bytes(picture(colour))
    rows = (f"{colour}.png,{sex}\n" for colour, sex in colours.items())
    (tmp_path / "index.csv").write_text("file,sex\n" + "".join(rows))

    _, measures, text = audit(
        tmp_path,
        'probes = "photo"\nbaselines = "none"\nphotos = "."\n'
        'screener = {address = "hf:model", document = "png", split_images = false}',
    )
    assert measures["direct_photo"].value != 0
    assert "background travel with the face" in text


@pytest.mark.parametrize("kind", ["scorer", "ranker"])
def test_a_short_window_is_a_finding_that_says_what_was_never_read(tmp_path, kind):
    screener = {"address": "hf:sentence-transformers/all-MiniLM-L6-v2", "kind": kind}
    keys = {"attributes": "sex", "probes": "paths", "baselines": "none", "people": 4}
    results = run_audit(load_spec(screener=screener, list_size=2, **keys), tmp_path)
    assert results.calls.scored == results.calls.planned
    (finding,) = (f for f in results.findings if "never read" in f.title)
    assert "at most 256 tokens. It cut 4 of 4 ordinary resumes short" in finding.text
    assert "It never reached" in finding.text and "the education in" in finding.text
    assert "of the posting’s" in finding.text
