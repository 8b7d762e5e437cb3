"""The parsers, which need no compiler."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truegym import BadInput
from truegym.core.messages import MAX_ACTION_BYTES
from truegym.envs.rust.grading import name_pinning, stubs
from truegym.envs.rust.grading.submission import assemble, extract_code
from truegym.envs.rust.tasks.own import suite
from truegym.envs.rust.tasks.own.assertions import Mode
from truegym.envs.rust_common.syntax.literals import parse_debug, parse_literal
from truegym.envs.rust_common.syntax.tokens import Unbalanced, parse, to_texts

PIECES = "fn|pub|use|impl|struct|mod|const|f|X| |\n|(|)|{|}|[|]|<|>|->|::|:|;|,|#|!|'a|'|\"|r#\"|/*|*/|//"
PIECES += "|```|1.|-|&|(use)|as|trait|macro_rules!|assert!(!)|assert_eq!(,)|(f-1).abs()<1|assert!(|#[deny]"


def test_brackets_in_strings_characters_and_comments_do_not_count():
    source = """a "}\\"" r#"("# '{' '\\'' 'b /* /* ) */ ] */ b'[' // {\n 1..2"""
    assert to_texts(parse(source)) == ["a", '"}\\""', 'r#"("#', "'{'", "'\\''", "'b", "b'['", "1", "..", "2"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("vec![1_000i32, -0x10, b'a']", "[1000, -16, 97]"),
        ('&[String::from("a\\u{e9}"), "\\n".to_string(), r"\\".into()]', '["aé", "\\n", "\\\\"]'),
        ("Some((2., 1e3, 'x', (), (1,)))", "Some((2.0, 1000.0, 'x', (), (1,)))"),
        ("vec![[0; 2]; 2]", "[[0, 0], [0, 0]]"),
        ("Ok(shapes::Point { y: 2, x: Box::new(1) })", "Ok(Point { x: 1, y: 2 })"),
        ("HashMap::from([(1, true), (2, false)])", "{2: false, 1: true}"),
        ("Vec::<Vec<u8>>::new()", "[]"),
    ],
)
def test_a_literal_equals_the_way_it_prints(source, shown):
    assert parse_literal(parse(source)) == parse_debug(shown)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("1", "1.0"),
        ("1", "true"),
        ('"a"', "'a'"),
        ("[1, 2]", "(1, 2)"),
        ("[1, 2]", "[2, 1]"),
        ("Ok(1)", "Err(1)"),
    ],
)
def test_values_of_another_kind_or_order_differ(source, shown):
    assert parse_literal(parse(source)) != parse_debug(shown)


@pytest.mark.parametrize(
    "source", ["x", "i32::MAX", "1 + 1", "Clock::new(1)", "[f(1)]", "5.to_string()", "P { x }"]
)
def test_what_needs_computing_is_no_literal(source):
    assert parse_literal(parse(source)) is None


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("```\nlonger, but unlabelled\n```\n```RS\na\n```\n```rust,ignore\nbb\n```", "bb"),
        ("1. Like this:\n\n   ```rust\r\n   a\r\n   ```", "   a"),
        ("\t```rust\n\ta\n\t```", None),
        ("```toml\nuse (\n```\n~~~rust-2021\na~~~", "a"),
        ("```rust a```", " a"),
        ("``````", ""),
        ("```sh\ncargo run\n```", None),
        ('const S: &str = "\n```rust\na\n```\n";', None),
    ],
)
def test_the_code_is_the_best_rust_block_or_else_the_whole_reply(reply, code):
    assert extract_code(reply) == (reply if code is None else code)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map(" ".join))
def test_no_text_crashes_a_parser(text):
    parse_debug(text)
    stubs.list_idle_programs(text)
    assemble(text, "use std::fmt;\nfn f() {", frozenset({"f"}))
    assemble("1", text, frozenset({"f", "X"}))
    with contextlib.suppress(Unbalanced, BadInput):
        parse_literal(parse(text))
        name_pinning.find_trait_methods(parse(text))
        name_pinning.pin_return_types(text, text, parse("f"))
        suite.build_suite(f"#[test] fn t() {{ {text} }} {text}", text, Mode.SPLIT, {})


@pytest.mark.parametrize("piece", ["~", "```a", "```\n", "#[deny]"])
@pytest.mark.slow
def test_the_longest_action_is_read_whatever_it_repeats(piece):
    text = piece * (MAX_ACTION_BYTES // len(piece))
    assert len(assemble(text, "fn f() {", frozenset()).code) < len(text) + 20
