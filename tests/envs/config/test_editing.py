"""Edits change what they name, and nothing else about the text."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from truegym.core.errors import Refusal
from truegym.envs.config.yaml_text import editing, writing
from truegym.envs.config.yaml_text.dialects import CORE, KUBECTL, PYYAML
from truegym.envs.config.yaml_text.document import LimitExceeded, parse
from truegym.envs.config.yaml_text.paths import ABSENT, get, is_identical, parse_path, show, walk

AWKWARD = """\
# né 日本 😀
name: 'it''s'   # kept
empty:
flow: {a: 1, b: [x, "y"], c: }
script: |
  one
  two

# between
list:
- plain
-
- - nested
  - pair
- key: value  # first
  other: 2
- "quoted"
tagged: !!str 12
last:
    deep:
        - 1 # end"""


def edited(text, path, value=ABSENT):
    document = parse(text, CORE)
    place = parse_path(path, document.data)
    done = editing.delete(document, place) if value is ABSENT else editing.set_value(document, place, value)
    assert is_identical(done.data, parse(done.text, CORE).data)
    return done.text


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("a: 1  # why\nb: 2\n", "a", 5, "a: 5  # why\nb: 2\n"),
        ("a: 'x'\n", "a", "it's", "a: 'it''s'\n"),
        ('a: "3"\n', "a", 3, "a: 3\n"),
        ("a: 3\n", "a", "3", 'a: "3"\n'),
        ("a: x\n", "a", "no", 'a: "no"\n'),
        ("a: x\n", "a", "22:22", 'a: "22:22"\n'),
        ("a: x\n", "a", 3e-5, "a: 3.0e-05\n"),
        ("a: 3.10\n", "a", "3.10", 'a: "3.10"\n'),
        ("a:  # later\nb: 1\n", "a", 1, "a: 1  # later\nb: 1\n"),
        ("a: x  # why\nb: 1\n", "a", ["x"], "a:  # why\n  - x\nb: 1\n"),
        ("a: [x, y]\n", "a.2", "z,", 'a: [x, y, "z,"]\n'),
        ("a:\n- x\n# next\nb: 1\n", "a.1", "w", "a:\n- x\n- w\n# next\nb: 1\n"),
        ("a:\n- x\nb: 1\n", "a", {"k": 1}, "a:\n  k: 1\nb: 1\n"),
        ("a:\r\n    b: 1\r\n", "a.c.0.d", 2, "a:\r\n    b: 1\r\n    c:\r\n      - d: 2\r\n"),
        ("a:\n  b: 1  # b\n  c: 2  # c\n", "a", {"b": 1, "c": 3}, "a:\n  b: 1  # b\n  c: 3  # c\n"),
        ("a: |\n  old\n\nb: 1\n", "a", "one\ntwo\n", "a: |\n  one\n  two\n\nb: 1\n"),
        ("a: 1\n    # deep\n", "a", "one\ntwo", 'a: "one\\ntwo"\n    # deep\n'),
        ("m:\n  a.b/c: 1\n", 'm["a.b/c"]', 2, "m:\n  a.b/c: 2\n"),
        ("m:\n  80: x\n", "m.80", "z", "m:\n  80: z\n"),
        ("a: [1]\n", "a[0]", 2, "a: [2]\n"),
        ("a: 1\n---\na: 2\n---\n", "1.a", 3, "a: 1\n---\na: 3\n---\n"),
        ("a: 1\nb: 2\na: 3\n", "a", 4, "a: 4\nb: 2\n"),
        ("a: 1\n# about b\nb: 2 # gone\nc: 3\n", "b", ABSENT, "a: 1\n# about b\nc: 3\n"),
        ("l:\n  - a: 1\n    b: 2\n", "l.0.a", ABSENT, "l:\n  - b: 2\n"),
        ("l: [a, b, c]\n", "l.2", ABSENT, "l: [a, b]\n"),
        ("m:\n  only: 1\nn: 2\n", "m.only", ABSENT, "m: {}\nn: 2\n"),
        ("a: 1\nb: 2\na: 3\n", "a", ABSENT, "a: 1\nb: 2\n"),
        ("a: &x 1\nb: *x\n", "a", 2, "a: &x 2\nb: *x\n"),
        ("a: &x 1\nb: *x\n", "b", 2, "a: &x 1\nb: 2\n"),
        ("a: &x\n  k: 1\nb:\n  <<: *x\n", "b.k", 2, "a: &x\n  k: 1\nb:\n  <<: *x\n  k: 2\n"),
        ("a: &x\n  k: 1\nb: *x\n", "b.j", 2, "a: &x\n  k: 1\nb:\n  k: 1\n  j: 2\n"),
        ("a: &x {k: 1, j: 2}\nb: *x\n", "b.k", ABSENT, "a: &x {k: 1, j: 2}\nb:\n  j: 2\n"),
        ("a: !!str &x 12\nb: *x\n", "a", 5, "a: &x 5\nb: *x\n"),
        ("a: !override [x]\n", "a", ["w", "z"], "a: !override [w, z]\n"),
        ("a: &x\n  k: 1\nb: *x\n", "a", [1], "a: &x\n  - 1\nb: *x\n"),
    ],
)
def test_an_edit_gives_exactly_this_text(before, path, value, after):
    assert edited(before, path, value) == after


@pytest.mark.parametrize(
    ("text", "path", "value", "cause"),
    [
        ("l: [a]\n", "l.1000000000", 1, "past its end"),
        ("l: [a]\n", "l.-1", 1, "not an index"),
        ("a: 1\n", "a.b", 1, "single value"),
        ("a: 1\n", "a..b", 1, "not a path"),
        ("a: 1\n", "", 1, "path is empty"),
        ("a: 1\n", "b" + ".b" * 200, 1, "100 keys deep"),
        ("a: 1\n---\nb: 2\n", "a", 1, "2 documents"),
        ("a: &x 1\nb: *x\n", "a", ABSENT, "no anchor"),
        ("a: &x {k: 1}\nb:\n  <<: *x\n", "b.k", ABSENT, "merged in"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_cause(text, path, value, cause):
    with pytest.raises(Refusal, match=cause):
        edited(text, path, value)


_SCALARS = (
    st.none() | st.booleans() | st.integers(-999, 999) | st.floats(allow_nan=False, allow_infinity=False)
)
_TEXT = st.text(max_size=8) | st.text(" \n:#-'\"[],&*!|>01e.ny", max_size=6)
_VALUES = st.recursive(
    _SCALARS | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
    max_leaves=5,
)


@given(
    st.lists(st.tuples(st.integers(0, 99), st.just(ABSENT) | _VALUES), max_size=6),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_run_of_edits_reads_back_under_pyyaml_as_the_same_edits_on_plain_values(edits, line_end):
    document = parse(AWKWARD.replace("\n", line_end), PYYAML)
    expected = yaml.safe_load(AWKWARD)
    for choice, value in edits:
        places = [path for path, _ in walk(expected)]
        if not places:
            break
        path = places[choice % len(places)]
        if value is ABSENT:
            document = editing.delete(document, (0, *path))
            del get(expected, path[:-1])[path[-1]]
        else:
            document = editing.set_value(document, (0, *path), value)
            get(expected, path[:-1])[path[-1]] = yaml.safe_load(yaml.safe_dump(value))
        assert yaml.safe_load(document.text) == expected == document.data[0]
        assert document.text.startswith("# né 日本 😀" + line_end)
        assert "\n" not in document.text.replace(line_end, "")


def test_every_shown_path_reads_back_as_itself():
    data = parse('a.b: {"c d": [1], "": 2, 7: 3, "x[0]": 4}\n---\né: 1\n', CORE).data
    assert all(parse_path(show(path, data), data) == path for path, _ in walk(data))


def test_replace_text_needs_a_unique_match_and_follows_the_files_line_ends():
    document = parse("a: 1\r\nb: 1\r\n", CORE)
    assert editing.replace_text(document, "1\nb", "2\nc").text == "a: 2\r\nc: 1\r\n"
    with pytest.raises(Refusal, match="more than once"):
        editing.replace_text(document, ": 1", "")
    with pytest.raises(Refusal, match="does not contain"):
        editing.replace_text(document, "z", "")


@pytest.mark.parametrize(
    ("scalar", "pyyaml", "compose", "kubectl"),
    [
        ("22:22", 1342, "22:22", "22:22"),
        ("on", True, "on", True),
        ("no", False, "no", False),
        ("y", "y", "y", True),
        ("1e-4", "1e-4", 1e-4, 1e-4),
        ("0644", 420, 420, 420),
        ("2024-01-31", "2024-01-31", "2024-01-31", "2024-01-31"),
    ],
)
def test_a_scalar_is_read_as_each_tool_reads_it(scalar, pyyaml, compose, kubectl):
    read = [parse(f"on: {scalar}", dialect).data[0]["on"] for dialect in (PYYAML, CORE, KUBECTL)]
    assert is_identical(read, [pyyaml, compose, kubectl])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: " + "x" * 2**20, "1 MB"),
        ("[" * 100_000, "100 levels"),
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases expand",
        ),
        ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(120)), "aliases nest"),
    ],
    ids=["size", "depth", "alias bomb", "depth by aliases"],
)
def test_a_text_past_a_limit_is_not_read(text, cause):
    with pytest.raises(LimitExceeded, match=cause):
        parse(text, CORE)


def test_text_that_looks_like_a_number_is_quoted_also_where_no_block_may_be_written():
    assert writing.to_block(writing.forbid_blocks({"lr": "1.5e-3", "hours": "1:30"})) == [
        'lr: "1.5e-3"',
        'hours: "1:30"',
    ]
