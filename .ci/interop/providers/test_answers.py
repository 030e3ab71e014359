"""`Agent::answer`, given turns that the SDKs built, against the types that they would send back."""

import base64
import json

import pytest
from google.genai import types as gemini
from pydantic import ValidationError
from sdk import ANSWER, PROVIDERS, REPLAY, Call, Json, check, dump, gemini_response, turn

from programs import BINARIES, output

PICTURE = b"\x89PNG\r\n\x1a\n\0\xfb\xff\xfe"

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


def answer(provider: str, calls: list[Call], as_on_the_wire: bool = True) -> list[Json]:
    sent = turn(provider, calls)
    if provider == "gemini":
        sent = gemini_response(sent, "gemini-3-pro-preview")
    message = dump(sent, as_on_the_wire)
    answers = json.loads(output(BINARIES / "examples/answer", provider, stdin=message))["answers"]
    for each in answers:
        check(ANSWER[provider], each)
    return list(answers)


def results(provider: str, answers: list[Json]) -> list[tuple[str, bool, str]]:
    """Each result's id, whether it says that it is an error, and its text."""
    if provider == "anthropic":
        (message,) = answers
        return [(it["tool_use_id"], it["is_error"], it["content"]) for it in message["content"]]
    if provider == "gemini":
        (message,) = answers
        parts = [part["functionResponse"] for part in message["parts"]]
        return [
            (it["id"], key == "error", text) for it in parts for key, text in it["response"].items()
        ]
    id, text = ("tool_call_id", "content") if provider == "openai" else ("call_id", "output")
    return [(it[id], it[text].startswith("Error: "), it[text]) for it in answers]


@each_provider
@pytest.mark.parametrize("as_on_the_wire", [True, False], ids=["wire", "model_dump"])
def test_successes_and_errors_come_back_in_order(provider: str, as_on_the_wire: bool) -> None:
    expected: list[tuple[Call, bool, str]] = [
        (("divide", {"dividend": 12, "divisor": 4}), False, '{"result":3}'),
        # Strict OpenAI sends null for what it leaves out, and Gemini sends 12.0 for 12.
        (("divide", {"dividend": 12.0, "divisor": None}), False, '{"result":6}'),
        (("divide", {"dividend": 1, "divisor": 0}), True, "nothing divides by zero"),
        (("divide", {"dividend": 1, "divisor": 101}), True, "divisor"),
        (("divid", {}), True, "divide"),
        (("erase", {}), True, "not approved"),
        (("echo", {"data": {"$ref": "é\n"}}), False, '{"$ref":"é\\n"}'),
    ]
    got = results(provider, answer(provider, [call for call, _, _ in expected], as_on_the_wire))
    for at, ((id, is_error, text), (_, fails, words)) in enumerate(zip(got, expected, strict=True)):
        assert (id, is_error) == (f"c{at}", fails), text
        assert words in text


@each_provider
@pytest.mark.parametrize("as_on_the_wire", [True, False], ids=["wire", "model_dump"])
def test_a_turn_without_calls_gets_no_answer(provider: str, as_on_the_wire: bool) -> None:
    assert answer(provider, [], as_on_the_wire) == []


@each_provider
def test_a_replayed_turn_fits_the_request(provider: str) -> None:
    message = dump(turn(provider, [("divide", {"dividend": 1})]), as_on_the_wire=True)
    replay = json.loads(output(BINARIES / "examples/answer", provider, stdin=message))["replay"]
    assert "dividend" in json.dumps(replay)
    for each in replay:
        check(REPLAY[provider], each)


@each_provider
def test_an_image_arrives_whole_or_is_named(provider: str) -> None:
    (message,) = answer(provider, [("picture", {})])
    data = base64.b64encode(PICTURE).decode()
    if provider == "openai":
        assert "cannot be shown here: image/png" in message["content"]
    elif provider == "openai-responses":
        assert message["output"][1]["image_url"] == f"data:image/png;base64,{data}"
    elif provider == "anthropic":
        assert message["content"][0]["content"][1]["source"]["data"] == data
    else:
        parsed = gemini.Content.model_validate(message).model_dump()
        assert parsed["parts"][0]["function_response"]["parts"][0]["inline_data"]["data"] == PICTURE


@each_provider
def test_an_unknown_key_at_the_deepest_level_would_be_noticed(provider: str) -> None:
    (message,) = answer(provider, [("picture", {})])
    spoilt = json.loads(json.dumps(message).replace('"}', '", "surprise": 1}'))
    with pytest.raises(ValidationError, match="surprise"):
        check(ANSWER[provider], spoilt)
