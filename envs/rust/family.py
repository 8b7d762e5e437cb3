"""Read the family files. Each is one problem in three forms, with parameters that change its answers.

//! # Title
//! The description, in which {LIMIT} stands for a parameter.
//@ DIFFICULTY SPLIT
//@ broken: text of the solution ~> what makes it fail to compile
//@ wrong: text of the solution ~> what makes it give wrong answers
const LIMIT: i64 = 3; // or 4 or 5
… the solution …
fn check(…) -> impl Debug     how tests call it; without one, they call its last public function
fn input(g: &mut Gen)         one case's arguments
fn large(g: &mut Gen)         where complexity matters, the arguments to time it on
"""

import itertools
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from truegym.core.errors import Fault
from truegym.envs.rust.outline import Item, functions, items, signature
from truegym.envs.rust.tokens import Edit, edited, parse, spelling, texts, words

Form = Literal["write", "broken", "wrong"]
FORMS: tuple[Form, ...] = get_args(Form)

FOLDER = Path(__file__).with_name("families")
_PARAMETER = re.compile(r"^(const (\w+): [^=]+ = )(.+); // or (.+)$", re.MULTILINE)
_MISTAKE = re.compile(r"^//@ (broken|wrong): (.+?) ~>(?: (.*))?$", re.MULTILINE)
_TEST_FUNCTIONS = ("check", "input", "large")


@dataclass(frozen=True, slots=True)
class Family:
    name: str
    theme: str
    difficulty: str
    split: str
    text: str

    def settings(self) -> list[tuple[str, ...]]:
        """Every choice of its parameters' values."""
        choices = [[found[3], *found[4].split(" or ")] for found in _PARAMETER.finditer(self.text)]
        return list(itertools.product(*choices))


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
    # The function `check`, the name that examples call it by, and how many arguments it takes.
    check: str
    shown_name: str
    arity: int
    generators: str
    timed: bool


@cache
def families() -> dict[str, Family]:
    found = {}
    for file in sorted(FOLDER.glob("*/*.rs"), key=lambda file: file.name):
        text = file.read_text(encoding="utf-8")
        if not (place := re.search(r"^//@ (\w+) (\w+)$", text, re.MULTILINE)):
            raise Fault(f"{file.name} has no line `//@ DIFFICULTY SPLIT`")
        found[file.stem] = Family(file.stem, file.parent.name, place[1], place[2], text)
    return found


@cache
def instantiate(family: Family, setting: tuple[str, ...]) -> Instance:
    values = dict(zip((found[2] for found in _PARAMETER.finditer(family.text)), setting, strict=True))
    title, *prose = (line[4:] for line in family.text.splitlines() if line.startswith("//!"))
    description = f"{title}\n\n{' '.join(prose)}"
    for name, value in values.items():
        description = description.replace(f"{{{name}}}", f"`{value}`" if value[0] in "'\"" else value)
    source = re.sub(r"^//[!@].*\n", "", family.text, flags=re.MULTILINE)
    source = _PARAMETER.sub(lambda found: f"{found[1]}{values[found[2]]};", source)
    found = items(parse(source))
    tests = {item.name: item for item in found if item.kind == "fn" and item.name in _TEST_FUNCTIONS}
    solution = source[: min(item.start for item in tests.values())].strip() + "\n"
    starters = {
        kind: _mistaken(family, solution, old, new) for kind, old, new in _MISTAKE.findall(family.text)
    }
    called = tests.get("check") or [item for item in found if item.kind == "fn" and item.public][-1]
    return Instance(
        name=family.name,
        description=description,
        solution=solution,
        write=_signatures(solution),
        broken=starters["broken"],
        wrong=starters["wrong"],
        check=called.text(source) if "check" in tests else _direct_check(source, called),
        shown_name=called.name,
        arity=len(signature(source, called).parameters),
        generators="\n".join(item.text(source) for name, item in tests.items() if name != "check"),
        timed="large" in tests,
    )


def _mistaken(family: Family, solution: str, old: str, new: str) -> str:
    if old not in solution:
        raise Fault(f"{family.name}.rs: the solution doesn't contain {old!r}")
    return re.sub(r"\n +\n", "\n", solution.replace(old, new, 1))


def _direct_check(source: str, function: Item) -> str:
    """A `check` with the function's own signature, which so holds a submission to it."""
    head = spelling(source, function.tokens[texts(function.tokens).index("fn") + 2 : -1])
    names = [pattern.removeprefix("mut ") for pattern, _ in signature(source, function).parameters]
    head = re.sub(r"\bmut (?=\w+:)", "", head)
    return f"fn check{head} {{ {function.name}({', '.join(names)}) }}"


def _signatures(solution: str) -> str:
    """The solution's types and public signatures, with `todo!()` for every body."""
    found = items(parse(solution))
    private = [item for item in found if item.kind in ("fn", "const") and not item.public]
    for block in found:
        if block.kind == "impl" and "for" not in texts(block.tokens):
            hidden = [member for member in block.members if not member.public]
            private += [block] if len(hidden) == len(block.members) else hidden
    edits: list[Edit] = [(len(solution[: item.start].rstrip()), item.end, "") for item in private]
    for function in functions(found):
        assert function.body
        indent = "" if function in found else "    "
        head = re.sub(r"(?<!&)\bmut (?=\w+[:,)])", "", solution[function.start : function.body.start])
        edits.append((function.start, function.end, f"{head}{{\n{indent}    todo!()\n{indent}}}"))
    header = edited(solution, edits)
    found = items(parse(header))
    used = {word for item in found if item.kind != "use" for word in words(item.tokens)}
    unused = [item for item in found if item.kind == "use" and not used & {*words(item.tokens)} - {"self"}]
    return edited(header, [(item.start, item.end + 1, "") for item in unused]).strip() + "\n"
