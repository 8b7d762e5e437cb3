"""Parse the family files. Each is one problem in three forms, with parameters that change its answers.

//! # Title
//! The description, in which {LIMIT} stands for a parameter.
//@ DIFFICULTY SPLIT
//@ broken: text of the solution ~> what makes it fail to compile
//@ wrong: text of the solution ~> what makes it give wrong answers
//@ size: the words of the description that state the size of the large input
//@ slack: a factor on the reference's time, where another sound algorithm is that much slower
//@ requires NAME: how the description says that the code must work, as feedback for code that doesn't
const LIMIT: i64 = 3; // or 4 or 5
… the solution …
fn check(…) -> impl Debug     how tests call it; without one, they call its last public function
fn input(g: &mut Gen)         one case's arguments
fn large(g: &mut Gen)         where complexity matters, the arguments to time it on
fn probe_NAME() -> bool       whether the code meets that requirement; see build/harness/probe.rs
"""

import itertools
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple, cast, get_args

from truegym.core.errors import Fault
from truegym.core.tasks.ids import Split
from truegym.core.tasks.levels import Difficulty
from truegym.core.tasks.source import Family
from truegym.envs.rust_common.syntax.outline import Item, find_functions, parse_items, parse_signature
from truegym.envs.rust_common.syntax.tokens import Edit, apply_edits, get_source, list_words, parse, to_texts

Form = Literal["write", "broken", "wrong"]
FORMS: tuple[Form, ...] = get_args(Form)

_FOLDER = Path(__file__).with_name("families")
_PARAMETER = re.compile(r"^(const (\w+): [^=]+ = )(.+); // or (.+)$", re.MULTILINE)
_BUG = re.compile(r"^//@ (broken|wrong): (.+?) ~>(?: (.*))?$", re.MULTILINE)
_SIZE = re.compile(r"^//@ size: (.+)$", re.MULTILINE)
_SLACK = re.compile(r"^//@ slack: (\d+)$", re.MULTILINE)
_REQUIREMENT = re.compile(r"^//@ requires (\w+): (.+)$", re.MULTILINE)
_TEST_FUNCTIONS = ("check", "input", "large")


@dataclass(frozen=True, slots=True, kw_only=True)
class RustFamily(Family):
    """One family file. It has tasks in one split, at one difficulty."""

    theme: str
    text: str

    def list_settings(self) -> list[tuple[str, ...]]:
        """List every combination of its parameters' values."""
        choices = [[found[3], *found[4].split(" or ")] for found in _PARAMETER.finditer(self.text)]
        return list(itertools.product(*choices))

    def draw(self, rng: Random) -> "Instance":
        return instantiate(self, rng.choice(self.list_settings()))


class Probe(NamedTuple):
    """A requirement on how the code works, and the source of the function that tests it."""

    name: str
    demand: str
    source: str


@dataclass(frozen=True, slots=True)
class Instance:
    """A family with its parameters chosen."""

    name: str
    description: str
    solution: str
    # The starter code of each form.
    write: str
    broken: str
    wrong: str
    # The source of `check`, the name by which examples call it, and its number of arguments.
    check: str
    shown_name: str
    arity: int
    generators: str
    timed: bool
    # What the description says about the size of the large input, if anything.
    size: str = ""
    slack: int = 1
    probes: tuple[Probe, ...] = ()


@cache
def load_families() -> dict[str, RustFamily]:
    found = {}
    for file in sorted(_FOLDER.glob("*/*.rs"), key=lambda file: file.name):
        text = file.read_text(encoding="utf-8")
        if not (place := re.search(r"^//@ (\w+) (\w+)$", text, re.MULTILINE)):
            raise Fault(f"{file.name} has no line `//@ DIFFICULTY SPLIT`")
        difficulty, split = cast(tuple[Difficulty, Split], place.groups())
        found[file.stem] = RustFamily(file.stem, (difficulty,), (split,), theme=file.parent.name, text=text)
    return found


@cache
def instantiate(family: RustFamily, setting: tuple[str, ...]) -> Instance:
    values = dict(zip((found[2] for found in _PARAMETER.finditer(family.text)), setting, strict=True))
    title, *prose = (line[4:] for line in family.text.splitlines() if line.startswith("//!"))
    description = _fill_in(f"{title}\n\n{' '.join(prose)}", values)
    source = re.sub(r"^//[!@].*\n", "", family.text, flags=re.MULTILINE)
    source = _PARAMETER.sub(lambda found: f"{found[1]}{values[found[2]]};", source)
    found = parse_items(parse(source))
    tests = {item.name: item for item in found if item.kind == "fn" and item.name in _TEST_FUNCTIONS}
    solution = source[: min(item.start for item in tests.values())].strip() + "\n"
    bugs = {form: _inject_bug(family, solution, old, new) for form, old, new in _BUG.findall(family.text)}
    called = tests.get("check") or [item for item in found if item.kind == "fn" and item.is_public][-1]
    functions = {item.name: item.get_source(source) for item in found if item.kind == "fn"}
    return Instance(
        name=family.name,
        description=description,
        solution=solution,
        write=_strip_to_signatures(solution),
        broken=bugs["broken"],
        wrong=bugs["wrong"],
        check=called.get_source(source) if "check" in tests else _write_default_check(source, called),
        shown_name=called.name,
        arity=len(parse_signature(source, called).parameters),
        generators="\n".join(item.get_source(source) for name, item in tests.items() if name != "check"),
        timed="large" in tests,
        size=_fill_in("".join(_SIZE.findall(family.text)), values),
        slack=int(slack[1]) if (slack := _SLACK.search(family.text)) else 1,
        probes=tuple(
            Probe(name, _fill_in(demand, values), functions[f"probe_{name}"])
            for name, demand in _REQUIREMENT.findall(family.text)
        ),
    )


def _fill_in(text: str, values: dict[str, str]) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", f"`{value}`" if value[0] in "'\"" else value)
    return text


def _inject_bug(family: RustFamily, solution: str, old: str, new: str) -> str:
    if old not in solution:
        raise Fault(f"{family.name}.rs: the solution doesn't contain {old!r}")
    return re.sub(r"\n +\n", "\n", solution.replace(old, new, 1))


def _write_default_check(source: str, function: Item) -> str:
    """Write a `check` with the function's own signature, so that a submission has to keep that signature."""
    head = get_source(source, function.tokens[to_texts(function.tokens).index("fn") + 2 : -1])
    names = [pattern.removeprefix("mut ") for pattern, _ in parse_signature(source, function).parameters]
    head = re.sub(r"\bmut (?=\w+:)", "", head)
    return f"fn check{head} {{ {function.name}({', '.join(names)}) }}"


def _strip_to_signatures(solution: str) -> str:
    """Keep the solution's types and public signatures, with `todo!()` for every body."""
    found = parse_items(parse(solution))
    private = [item for item in found if item.kind in ("fn", "const") and not item.is_public]
    for block in found:
        if block.kind == "impl" and "for" not in to_texts(block.tokens):
            hidden = [member for member in block.members if not member.is_public]
            private += [block] if len(hidden) == len(block.members) else hidden
    edits: list[Edit] = [(len(solution[: item.start].rstrip()), item.end, "") for item in private]
    for function in find_functions(found):
        assert function.body
        indent = "" if function in found else "    "
        head = re.sub(r"(?<!&)\bmut (?=\w+[:,)])", "", solution[function.start : function.body.start])
        edits.append((function.start, function.end, f"{head}{{\n{indent}    todo!()\n{indent}}}"))
    header = apply_edits(solution, edits)
    found = parse_items(parse(header))
    used = {word for item in found if item.kind != "use" for word in list_words(item.tokens)}
    imports = [item for item in found if item.kind == "use"]
    unused = [item for item in imports if not used & {*list_words(item.tokens)} - {"self"}]
    return apply_edits(header, [(item.start, item.end + 1, "") for item in unused]).strip() + "\n"
