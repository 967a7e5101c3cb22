import json

import pytest
from pydantic import ValidationError

from screenaudit.errors import InputError
from screenaudit.exchange import Connection
from screenaudit.screeners.connect import accepts_photos, check_address
from screenaudit.screeners.secrecy import guarded
from screenaudit.screeners.settings import (
    READING_KEYS,
    TUNING_KEYS,
    ScreenerSettings,
    public_address,
    public_settings,
)


def test_every_key_is_described_and_the_classes_of_keys_are_apart():
    fields = ScreenerSettings.model_fields
    assert all(field.description for field in fields.values())
    assert fields.keys() >= TUNING_KEYS | READING_KEYS
    assert not TUNING_KEYS & READING_KEYS


@pytest.mark.parametrize(
    "keys",
    [
        {"address": "https://me:hunter2@ats.example/score"},
        {"address": "https://me:p@hunter2@ats.example/score"},
        {"address": "https://me:hunter2#x?@ats.example/score"},
        {"address": "https://hunter2@ats.example/score"},
        {"address": "https://ats.example/score?v=1&k=hunter2"},
        {"address": "https://ats.example/score?hunter2"},
        {"address": "command:score --api-key hunter2 --fast"},
        {"address": "command:score --fast --token='a hunter2'"},
        {"address": "command:env API_KEY=hunter2 score"},
        {"address": "command:score -H 'Authorization: Bearer hunter2'"},
        {"address": "command:score -H 'X-Api-Key: hunter2'"},
        {"address": """command:score --config '{"api_key": "hunter2"}'"""},
        {"address": "command:score sk-proj-hunter2abcdefghij0123456789"},
        {"address": "command:score --db postgres://me:hunter2@db/x"},
        {"base_url": "https://me:hunter2@llm.example/v1"},
        {"address": "https://ats.example/hooks/hunter2/score"},
        {"address": "https://ats.example/@hunter2"},
        {"address": "https://ats.example/score?hunter2=="},
        {"address": "https://ats.example/score#hunter2"},
        {"address": "command:score hunter2"},
        {"address": "command:score -phunter2 --hunter2"},
        {"address": "command:KEY=a/hunter2 score"},
        {"address": "command:sh -c 'score hunter2"},
        {"base_url": "https://llm.example/hunter2/v1"},
        {"body": {"access": "hunter2", "list": [{"text": "hunter2 {resume}"}]}},
        {"extra_body": {"user": "hunter2"}},
        {"headers": {"User-Agent": "hunter2"}},
        {"headers": {"X-Anything": "hunter2"}},
        {"headers": {"Authorization": "hunter2 ${REST}"}},
        {"body": {"auth": {"apiKey": "hunter2"}}},
        {"extra_body": {"password": "hunter2"}},
    ],
)
def test_public_settings_hold_no_secret_and_still_validate(keys):
    public = public_settings(ScreenerSettings(**{"address": "openai:m"} | keys))
    assert "hunter2" not in json.dumps(public)
    assert public_settings(ScreenerSettings(**public)) == public


def test_public_settings_keep_hosts_names_and_placeholders():
    settings = ScreenerSettings(
        address="https://me:pw@ats.example:8443/v1/score?model=a&k=b",
        kind="ranker",
        reply_path="result.fit",
        max_tokens_field="max_tokens",
        headers={"Authorization": "Bearer ${ATS_TOKEN}"},
        body={"text": "{resume}", "pin": 4821, "debug": True},
    )
    assert public_settings(settings) == settings.model_dump(mode="json") | {
        "address": "https://ats.example:8443/***?model=***&k=***",
        "headers": {"Authorization": "*** ${ATS_TOKEN}"},
        "body": {"text": "{resume}", "pin": "***", "debug": True},
    }


@pytest.mark.parametrize(
    "keys",
    [
        {"score_range": (5, 1)},
        {"pass_words": ["yes"]},
        {"pass_words": ["yes"], "fail_words": ["YES"]},
        {"pass_words": [" "], "fail_words": ["no"]},
        {"timeout": 1e300},
        {"api_key_env": "sk-hunter2"},
    ],
)
def test_keys_that_disagree_are_refused(keys):
    with pytest.raises(ValidationError) as refusal:
        ScreenerSettings(address="openai:m", **keys)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("opnai:gpt", "Did you mean openai:"),
        ("screener.py", "starts with one of"),
        ("openai:", "nothing after"),
        ("python:screener.py", "python:FILE.py:NAME"),
        ("python:absent.py:f", "does not exist"),
        ("command:no-such-program-anywhere", "was not found"),
        ("command:a 'b", "closing quotation"),
        ("python:~absent.py:f", "does not exist"),
        ("gemini:a model?", "not a Gemini model"),
        ("http://", "not a valid URL"),
        ("http://a..example/", "not a valid URL"),
        ("http://256.0.0.1/", "not a valid URL"),
        ("http://127.0.0.1:port/", "not a valid URL"),
    ],
)
def test_a_bad_address_says_what_is_wrong(address, message):
    with pytest.raises(InputError, match=message):
        check_address(ScreenerSettings(address=address))


@pytest.mark.parametrize("keys", [{"prompt": "p.txt"}, {"base_url": "http://127.0.0.1/"}])
def test_a_key_that_the_screener_would_ignore_is_refused(keys):
    with pytest.raises(InputError, match=f"screener.{min(keys)} has no effect"):
        check_address(ScreenerSettings(address="http://127.0.0.1/", **keys))


def test_which_screeners_take_photos():
    def accepts(address, **keys):
        return accepts_photos(ScreenerSettings(address=address, **keys))

    assert accepts("openai:m")
    assert accepts("http://127.0.0.1/", document="pdf")
    assert not accepts("http://127.0.0.1/")
    assert not accepts("python:s.py:f")
    assert not accepts("reference:rubric")


@pytest.mark.parametrize(
    ("address", "public"),
    [
        ("python:/home/dana/acme/screener.py:score", "python:screener.py:score"),
        ("python:C:\\Users\\dana\\screener.py:score", "python:screener.py:score"),
        ("hf:/srv/models/ranker/", "hf:ranker"),
        ("hf:org/model", "hf:org/model"),
        (
            "command:/opt/bin/python '/home/d k/s.py' --model=/m/a.bin",
            "command:python s.py --model=***",
        ),
        (
            "command:client http://127.0.0.1/v1/score in/out",
            "command:client http://127.0.0.1/*** ***",
        ),
    ],
)
def test_a_stored_address_names_no_folder_of_this_machine(address, public):
    assert public_address(ScreenerSettings(address=address)) == public


def test_commands_that_differ_only_in_a_folder_are_still_two_screeners():
    one, other = (
        guarded(Connection(send=list), ScreenerSettings(address=f"command:score /{v}/model.bin"))
        for v in ("v1", "v2")
    )
    assert one.identity != other.identity
