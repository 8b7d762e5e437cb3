import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import truegym
from tests.toy_env import CountAction
from truegym import Refusal
from truegym.core.messages import GymAction


class CodeAction(GymAction):
    code_languages = ("rust", "")
    code: str

    @classmethod
    def from_code(cls, code):
        return cls(code=code)


@pytest.mark.parametrize(
    "reply",
    [
        '{"add": 2}',
        'I will add {two} more: {"add": 2}. Done {"irrelevant": true}',
        'Here:\r\n```json\r\n{"add": 2}\r\n```\r\nas said, {"add": 2}',
        '```{"add": 2}```',
        '```json\n{"add": 2}',
        '<think>{"add": 1}</think>{"add": 2}',
        'maybe {"add": 1}</think>{"add": 2}',
        '{"add": 2}<think>or {"add": 1}',
        '<tool_call>{"name": "count", "arguments": {"add": 2}}</tool_call>',
        '{"name": "count", "arguments": "{\\"add\\": 2}"}',
        'It said {"note": "too few", "line": 3}. So: {"add": 2}',
        '<think>5" or so</think>{"add": 2}',
        '{"thought": "go on", "action": {"add": 2}}',
    ],
)
def test_the_action_is_found_however_a_model_wraps_it(reply):
    assert CountAction.parse(reply) == CountAction(add=2)


def test_a_tool_call_outranks_the_text():
    call = {"type": "function", "function": {"name": "count", "arguments": '{"add": 2}'}}
    assert CountAction.parse('{"add": 1}', [call]).add == 2


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ('So:\n```rust\nlet a = r#"{"code": 1}"#;\n```\nIt prints\n```\n3\n```', 'let a = r#"{"code": 1}"#;'),
        ("````\n/// ```\nfn f() {}\n````", "/// ```\nfn f() {}"),
        ('{"code": "one\ntwo"}', "one\ntwo"),
        (json.dumps({"code": "```rust\n<think>\n```"}), "```rust\n<think>\n```"),
        (
            '<think>hm</think>```rust\ns == "a<think>" || s == "</think>"\n```',
            's == "a<think>" || s == "</think>"',
        ),
        ('So {"code": "\\"<think>"}', '"<think>'),
        ('```\n{"code": "x"}\n```', "x"),
        ('```rust\nlet a = "\n```text\nhi\n";\n```', 'let a = "\n```text\nhi\n";'),
    ],
)
def test_code_arrives_whole(reply, code):
    assert CodeAction.parse(reply).code == code


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "holds no action"),
        ('<think>{"add": 1}', "holds no action"),
        ('{"add": 1} {"add": 2}', "holds 2 actions"),
        ('{"add": "x"}', "add: Input should be"),
        ('{"name": "count", "arguments": "{"}', "not JSON"),
        ('{"a":' * 100_000, "holds no action"),
        ("x" * 2**21, "longer than"),
        ('{"add": 1,}', "JSON is malformed"),
        ("{'add': 1}", "double quotes"),
        ('"' + '\\"' * 300_000 + "<think>", "holds no action"),
    ],
    ids=range(10),
)
def test_a_reply_without_one_action_is_told_what_to_send(reply, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        CountAction.parse(reply)
    assert CountAction.example in str(refusal.value)


PIECES = [
    "{",
    "}",
    '"add"',
    '"name"',
    '"function"',
    '"arguments"',
    ":",
    ",",
    "1",
    "[",
    "\n",
    "```",
    "<think>",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_reply_gives_an_action_or_a_refusal(reply):
    with contextlib.suppress(Refusal):
        assert isinstance(CountAction.parse(reply), CountAction)


def test_the_tool_schema_holds_the_actions_own_fields():
    function = CountAction.tool_schema()["function"]
    assert (function["name"], function["description"]) == ("count", "Add to the count.")
    assert list(function["parameters"]["properties"]) == ["add", "note"]


def test_the_prompt_leads_with_the_error():
    env = truegym.make("toy")
    env.reset(task={"target": 5})
    content = env.step(CountAction(add=7)).content()
    assert content == "Error: add must be from -3 to 3\n\ncount: 0\ntarget: 5\n\nSteps left: 9"
