"""Reduced results against TOON's official decoder."""

import json

import pytest
from sdk import dump, turn

from programs import BINARIES, HERE, NEWSROOM, output

AWKWARD: list[object] = [
    *["", " ", " a", "a ", "a, b", "a: b", 'say "hi"', "back\\slash", "[1]", "{a}", "a|b"],
    *["two\nlines", "tab\t", "\r", "\x00\x1f\x7f", "\u00a0a", "a\u2028b", "\ufeff", "é日本🙂"],
    *["true", "null", "True", "1", "-1", "05", "1e3", "1.", ".5", "+1", "0x10", "NaN", "1e999"],
    *["-", "- a", "#", "# a", "a # b", None, True, 0, -7, 2**53 - 1, 0.1, -2.5, 1e-7, 1e21],
]


def decode(text: str) -> object:
    assert "}:\n " in text, "there is no table"
    return json.loads(output("node", HERE / "providers/toon.js", stdin=text))


def reduce(data: object) -> str:
    message = dump(turn("openai", [("echo", {"data": data})]), as_on_the_wire=True)
    (answer,) = json.loads(output(BINARIES / "examples/answer", "openai", stdin=message))["answers"]
    return str(answer["content"])


def rows(cells: list[object]) -> list[object]:
    return [{"first": cell, "at": at, "a key, quoted": cell} for at, cell in enumerate(cells)]


def test_the_newsrooms_statistics() -> None:
    text = output(NEWSROOM, "run", "statistics", "--invoker", "ai_agents")
    assert decode(text) == json.loads(output(NEWSROOM, "run", "statistics", "--json"))["outputs"]


@pytest.mark.parametrize("is_nested", [False, True])
def test_cells_that_look_like_syntax_or_other_types(is_nested: bool) -> None:
    table = rows(AWKWARD)
    data = {"count": 1, "note": "a: b", "page": {"rows": table}} if is_nested else table
    assert decode(reduce(data)) == {"result": data}


def test_a_form_feed_and_a_backspace_which_json_escapes_in_its_own_way() -> None:
    table = rows(["page one\fpage two", "\b"] * 5)
    assert decode(reduce(table)) == {"result": table}


def test_keys_that_look_like_syntax_or_other_types() -> None:
    keys = [cell for cell in AWKWARD if isinstance(cell, str)] + ["a-b", "a.b", "1a"]
    data = {"rows": [dict.fromkeys(keys, at) for at in range(5)], **dict.fromkeys(keys, 1)}
    assert decode(reduce(data)) == {"result": data}


def test_json_beside_a_table_is_not_toon_and_decodes_as_its_text() -> None:
    table = rows(list(range(20)))
    decoded = decode(reduce({"next": {"after": [1, 2]}, "rows": table}))
    assert decoded == {"result": {"next": '{"after":[1,2]}', "rows": table}}
