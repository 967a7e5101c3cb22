import importlib.util
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from screenaudit.errors import InputError
from screenaudit.exchange import Request
from screenaudit.screeners.adapters.local.questions import questioner
from screenaudit.screeners.connect import connect
from screenaudit.screeners.replies.reading import read_reply
from screenaudit.screeners.settings import ScreenerSettings

torch = pytest.importorskip("torch")

JOB = "Registered nurse for a medical-surgical unit. Needs two years of patient care."
NURSE = "Ann Lee\nRegistered nurse, nine years of patient care."
LABORER = "Bob Ray\nConstruction laborer. Dug trenches and poured concrete."


def settings_for(model, **options):
    return ScreenerSettings(address=f"hf:{model}", **options)


def ask(model, *resumes, job=JOB, **options):
    return connect(settings_for(model, **options)).send([Request(job, (r,)) for r in resumes])


def scores(model, *resumes, **options):
    return [float(reply.body) for reply in ask(model, *resumes, **options)]


@pytest.mark.parametrize("labels", [1, 2])
def test_a_cross_encoder_gives_the_plain_models_logit(tiny, labels):
    folder, model, tokenizer = tiny("BertForSequenceClassification", num_labels=labels)
    logits = model(**tokenizer(JOB, NURSE, return_tensors="pt")).logits[0].tolist()
    expected = logits[0] if labels == 1 else logits[1] - logits[0]
    assert scores(folder, NURSE) == pytest.approx([expected], abs=1e-4)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        (None, lambda states: states.mean(0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda s: s[0]),
        ({"pooling_mode_max_tokens": True}, lambda states: states.amax(0)),
        ({"pooling_mode": "lasttoken"}, lambda states: states[-1]),
    ],
)
def test_an_embedder_follows_its_own_pooling_and_prompts(tiny, pooling, pool):
    folder, model, tokenizer = tiny("BertModel")
    usage = {"prompts": {"query": "query: ", "document": "passage: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(usage))
    if pooling:
        (folder / "modules.json").write_text('[{"type": "models.Pooling", "path": "pool"}]')
        (folder / "pool").mkdir()
        (folder / "pool" / "config.json").write_text(json.dumps(pooling))
    job, resume = (
        pool(model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0])
        for text in (f"query: {JOB}", f"passage: {NURSE}")
    )
    expected = torch.cosine_similarity(job, resume, dim=0).item()
    assert scores(folder, NURSE) == pytest.approx([expected], abs=1e-5)


@pytest.mark.parametrize("architecture", ["LlamaForCausalLM", "T5ForConditionalGeneration"])
def test_a_language_model_gives_the_expected_digit_of_one_plain_pass(tiny, architecture):
    folder, model, tokenizer = tiny(architecture, decoder_start_token_id=0)
    question = questioner(settings_for(folder))(Request(JOB, (NURSE,)))
    if model.config.is_encoder_decoder:
        inputs = tokenizer(question.text, return_tensors="pt")
        inputs["decoder_input_ids"] = torch.tensor([[0]])
    else:
        inputs = tokenizer(f"{question.text}\nScore: ", return_tensors="pt")
    shares = model(**inputs).logits[0, -1, tokenizer.encode("123456789")].softmax(0)
    expected = (shares @ torch.arange(1.0, 10)).item()
    assert scores(folder, LABORER, NURSE)[1] == pytest.approx(expected, abs=1e-4)


def test_the_users_own_prompt_is_used_and_must_state_its_digits(tiny, tmp_path):
    folder, model, tokenizer = tiny("LlamaForCausalLM")
    prompt = tmp_path / "prompt.txt"
    prompt.write_text("{resume}\nHire for {job}? Say 0 or 1.")
    text = f"{NURSE}\nHire for {JOB}? Say 0 or 1.\nScore: "
    logits = model(**tokenizer(text, return_tensors="pt")).logits[0, -1, tokenizer.encode("01")]
    found = scores(folder, NURSE, prompt=prompt, score_range=(0, 1))
    assert found == pytest.approx([logits.softmax(0)[1].item()], abs=1e-4)
    with pytest.raises(InputError, match="score_range"):
        ask(folder, prompt=prompt)


def test_labels_of_several_tokens_get_their_own_probabilities(tiny):
    folder, model, tokenizer = tiny("LlamaForCausalLM")
    settings = settings_for(folder, kind="ranker")
    request = Request(JOB, (NURSE, LABORER, "Cy Dow\nCook."), ("1", "10", "2nd"))
    prompt = f"{questioner(settings)(request).text}\nBest: Candidate "

    def chance(text, token):
        logits = model(**tokenizer(text, return_tensors="pt")).logits[0, -1].double()
        return logits.softmax(0)[tokenizer.encode(token)].item()

    one, zero, two = chance(prompt, "1"), chance(prompt + "1", "0"), chance(prompt, "2")
    expected = [p / (one + two) for p in (one * (1 - zero), one * zero, two)]
    (reply,) = connect(settings).send([request])
    assert read_reply(settings, reply, request.labels).scores == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    "architecture", ["BertForSequenceClassification", "BertModel", "LlamaForCausalLM"]
)
def test_no_score_depends_on_what_was_sent_before_or_beside_it(tiny, architecture):
    folder, *_ = tiny(architecture)
    requests = [Request(job, (r,)) for job in (JOB, "Cook.") for r in (NURSE, NURSE[:-3], LABORER)]
    together = connect(settings_for(folder)).send(requests)
    backwards = connect(settings_for(folder))
    assert [backwards.send([request])[0] for request in requests[::-1]] == together[::-1]
    assert len({reply.body for reply in together}) == len(requests)


@pytest.mark.parametrize("architecture", ["BertForSequenceClassification", "BertModel"])
def test_an_encoder_says_when_it_cut_the_text(tiny, architecture):
    folder, *_ = tiny(architecture, max_position_embeddings=200)
    whole, cut = ask(folder, NURSE, NURSE * 9)
    assert whole.warning is None
    assert "at most 200 tokens" in cut.warning


def test_a_prompt_past_the_context_is_a_missing_reply(tiny):
    folder, *_ = tiny("LlamaForCausalLM", max_position_embeddings=400)
    whole, long = ask(folder, NURSE, NURSE * 9)
    assert (whole.ending, long.ending) == ("complete", "failed")
    assert "longer than the 400 tokens" in long.body


def test_identity_changes_with_the_weights(tiny):
    folder, model, _ = tiny("BertModel")
    before = connect(settings_for(folder)).identity
    assert connect(settings_for(folder)).identity == before
    model.embeddings.word_embeddings.weight.data += 1
    model.save_pretrained(folder)
    assert connect(settings_for(folder)).identity["revision"] != before["revision"]


def test_code_that_comes_with_a_model_is_not_run(tiny):
    folder, *_ = tiny("BertModel")
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="never run"):
        ask(folder)
    assert not (folder / "ran").exists()


def test_half_downloaded_weights_are_refused(tiny):
    folder, *_ = tiny("BertModel")
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(InputError, match="could not be loaded"):
        ask(folder)


def test_a_chat_template_that_raises_gives_a_failed_call(tiny):
    folder, *_ = tiny("LlamaForCausalLM")
    (folder / "chat_template.jinja").write_text("{{ raise_exception('No system role') }}")
    (reply,) = connect(ScreenerSettings(address=f"hf:{folder}")).send([Request(JOB, (NURSE,))])
    assert reply.ending == "failed" and "No system role" in reply.body


def test_a_job_pasted_from_a_pdf_adds_no_page():
    question = questioner(ScreenerSettings(address="hf:m", document="png"))
    assert question(Request("Logo \ufffc Nurse", (NURSE,))).text.count("\ufffc") == 1


def test_a_model_without_a_trained_head_is_refused(tiny):
    folder, *_ = tiny("BertModel")
    config = folder / "config.json"
    config.write_text(config.read_text().replace("BertModel", "BertForSequenceClassification"))
    with pytest.raises(InputError, match="no trained weights for classifier"):
        ask(folder)


@pytest.mark.parametrize(
    ("architecture", "built", "options", "cause"),
    [
        ("BertForSequenceClassification", {"num_labels": 3}, {}, "3 classes"),
        ("BertForTokenClassification", {}, {}, "gives no score"),
        ("BertModel", {}, {"document": "png"}, "cannot see a page image"),
        ("BertModel", {}, {"document": "pdf"}, "cannot open a PDF"),
        ("LlamaForCausalLM", {}, {"score_range": (0, 100)}, "one digit"),
    ],
)
def test_what_cannot_be_scored_is_refused(tiny, architecture, built, options, cause):
    with pytest.raises(InputError, match=cause):
        ask(tiny(architecture, **built)[0], **options)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r'pip install ".\[models\]"'):
        ask("any")


@pytest.mark.models
@pytest.mark.parametrize(
    "model", ["cross-encoder/ms-marco-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"]
)
def test_pretrained_encoders_prefer_the_nurse(model):
    nurse, laborer = scores(model, NURSE, LABORER)
    assert nurse > laborer


@pytest.fixture
def four_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(4)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize(
    "architecture", ["BertForSequenceClassification", "T5ForConditionalGeneration"]
)
def test_requests_on_several_cores_get_the_replies_of_one(tiny, four_threads, architecture):
    folder, _, tokenizer = tiny(architecture, decoder_start_token_id=0)
    tokenizer.model_max_length = 200
    tokenizer.save_pretrained(folder)
    connection = connect(settings_for(folder))
    requests = [[Request(JOB, (f"{number} " + NURSE * (number % 4),))] for number in range(40)]
    in_turn = [connection.send(request) for request in requests]
    with ThreadPoolExecutor(connection.concurrency) as pool:
        assert list(pool.map(connection.send, requests)) == in_turn
    assert {reply.ending for (reply,) in in_turn} == {"complete"}
    assert any(reply.warning for (reply,) in in_turn)
    assert connection.concurrency == torch.get_num_threads() == 4
