"""Survey a crate's functions: which tests call each, and which of its mutants they catch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.build.suite import SuiteRun
from truegym.envs.crates.minting.reports import write_report
from truegym.envs.crates.minting.switchboard import STOP, Switch, Switchboard, build_switchboard
from truegym.envs.crates.source.items import (
    Placed,
    find_lines,
    find_return_type,
    is_comparison,
    read_docs,
    read_outline,
)
from truegym.envs.crates.source.test_code import get_leaf, index_tests, list_hideable, walk_test_code
from truegym.envs.crates.tasks.survey import Function, Mutant, Symptom
from truegym.envs.rust_common.syntax.mutation import list_mutations
from truegym.envs.rust_common.syntax.tokens import Edit, list_words, to_texts, walk

# A function with more mutants than this gets only a sample, so its body is never removed.
_MAX_MUTANTS_PER_FUNCTION, _SAMPLE = 40, 10
_MAX_BODY_LINES, _MAX_DROPPED_LINES = 150, 3
_MIN_DOC_WORDS = 4
# A larger number in a body can't be guessed, unless it is one of these.
_MAX_PLAIN_NUMBER, _ROUND_NUMBERS = 64, {100, 127, 128, 255, 256, 1000, 1024}
_SLOWDOWN, _MIN_CPU_SECONDS = 4, 0.2
_FAR = 4
_NUMBER = re.compile(r"0x[\da-fA-F_]+|0[ob][\d_]+|[\d_]+")
_FRACTION = re.compile(r"\d+\.\d*[1-9]")


@dataclass(frozen=True, slots=True)
class Budget:
    mutants: int
    # For running tests. The builds come on top.
    cpu_seconds: float


@dataclass(frozen=True, slots=True)
class _Site:
    path: str
    placed: Placed
    # The number of the body that stops. Those of the edits follow it.
    number: int
    edits: Sequence[Edit]
    has_all_mutants: bool


def survey_functions(crate: Crate, tests: Sequence[str], budget: Budget, rng: Random) -> list[Function]:
    """Survey functions in random order, until the budget is spent. `tests` is `Survey.tests`."""
    sites = list(_choose_sites(crate, budget.mutants, rng))
    with build_switchboard(crate, [_make_switch(crate, site) for site in sites]) as board:
        surveyor, found = _Surveyor(board, tests), []
        for site in sites:
            if surveyor.cpu_seconds < budget.cpu_seconds and (function := surveyor.survey(site)):
                found.append(function)
    return sorted(found, key=lambda function: (function.path, function.body))


def _list_functions(crate: Crate) -> list[tuple[str, Placed]]:
    return [(path, one) for path in crate.sources for one in read_outline(crate.files[path]).list_functions()]


def _choose_sites(crate: Crate, max_mutants: int, rng: Random) -> Iterator[_Site]:
    functions, number = _list_functions(crate), 1
    rng.shuffle(functions)
    for path, placed in functions:
        item, source = placed.item, crate.files[path]
        # A submission may change neither comparisons nor macros, and a `const fn` can't hold a switch.
        is_fixed = any(map(is_comparison, placed.parents)) or "macro_rules" in list_words(item.tokens)
        is_const = "const" in to_texts(item.tokens)[: to_texts(item.tokens).index("fn")]
        if is_fixed or is_const or source.count("\n", item.start, item.end) > _MAX_BODY_LINES:
            continue
        found = [mutation.edit for mutation in list_mutations(item.get_source(source))]
        edits = [(item.start + start, item.start + end, text) for start, end, text in found]
        if not (has_all := len(edits) <= _MAX_MUTANTS_PER_FUNCTION):
            edits = [edit for edit in edits if _looks_natural(source, edit)]
            edits = sorted(rng.sample(edits, min(len(edits), _SAMPLE)))
        yield _Site(path, placed, number, edits, has_all)
        if (number := number + 1 + len(edits)) > max_mutants:
            return


def _make_switch(crate: Crate, site: _Site) -> Switch:
    source, body = crate.files[site.path], site.placed.item.tokens[-1]
    bodies = [source[body.start : start] + text + source[end : body.end] for start, end, text in site.edits]
    return Switch(site.path, site.placed.item, dict(enumerate([STOP, *bodies], site.number)))


def _looks_natural(source: str, edit: Edit) -> bool:
    """Whether a person might have written it, and could put it right without guessing at lost text."""
    start, end, text = edit
    old = source[start:end]
    if text in ("true", "false"):
        return old in ("true", "false")
    return "§" not in text and '"' not in old and old.count("\n") < _MAX_DROPPED_LINES


def _tidy(source: str, edit: Edit) -> Edit:
    """Leave no blank line or stray indentation where something was dropped."""
    start, end, text = edit
    if not text and source[start] == ".":
        return len(source[:start].rstrip()) if source[end] in "\n;,)" else start, end, ""
    return edit if text else (*find_lines(source, start, end, with_comments=False), "")


def _is_specified(source: str, placed: Placed) -> bool:
    """Whether it has docs, and no constant that they leave out. `todo!()` can't stand for an `impl` type."""
    item = placed.item
    prose = re.sub(r"```.*?```", "", read_docs(source, item), flags=re.DOTALL)
    if len(prose.split()) < _MIN_DOC_WORDS or "impl" in list_words(find_return_type(item)):
        return False
    elsewhere = source[: item.tokens[-1].start] + source[item.end :]
    comments = " ".join(re.findall(r"//[/!].*", elsewhere)).lower()
    for token in (token for level in walk(item.tokens[-1:]) for token in level if token.kind == "number"):
        digits = match[0] if (match := _NUMBER.match(token.text)) else "0"
        plain = digits.replace("_", "").lower()
        value = int(plain, 0 if plain[1:2].isalpha() else 10)
        if value > _MAX_PLAIN_NUMBER and value not in _ROUND_NUMBERS and plain not in comments:
            return False
        if (fraction := _FRACTION.match(token.text)) and fraction[0] not in comments:
            return False
    return True


class _Surveyor:
    def __init__(self, board: Switchboard, tests: Sequence[str]) -> None:
        self._board, self._crate = board, board.crate
        self._indices = {leaf: index for index, leaf in enumerate(tests)}
        self._hideable = list_hideable(board.crate)
        unchanged = board.run(0, board.crate.tests, board.crate.cpu_seconds)
        self._tests = sorted(unchanged.passed)
        self._limit = max(_MIN_CPU_SECONDS, _SLOWDOWN * unchanged.cpu_seconds)
        self._calls = _index_calls(_list_functions(board.crate))
        self._helpers = _index_calls(walk_test_code(board.crate, board.crate.files))
        self.cpu_seconds = 0.0

    def survey(self, site: _Site) -> Function | None:
        if not (covering := self._run(site.number, self._tests)):
            return None
        source, body = self._crate.files[site.path], site.placed.item.tokens[-1]
        mutants = []
        for number, edit in enumerate(site.edits, site.number + 1):
            if failures := self._run(number, list(covering)):
                symptom = self._choose_symptom(site, failures) if _looks_natural(source, edit) else None
                failing, is_text = self._to_indices(failures), "§" in edit[2]
                mutants.append(
                    Mutant(edit=_tidy(source, edit), failing=failing, is_text=is_text, symptom=symptom)
                )
        return Function(
            path=site.path,
            title=site.placed.title,
            body=(body.start, body.end),
            covering=self._to_indices(covering),
            mutants=tuple(mutants),
            is_specified=site.has_all_mutants and _is_specified(source, site.placed),
        )

    def _run(self, number: int, tests: list[str]) -> dict[str, str]:
        """Return the message of each test that fails. A body that hangs or crashes is of no use."""
        run = self._board.run(number, tests, self._limit) if number in self._board.numbers else SuiteRun()
        self.cpu_seconds += run.cpu_seconds
        failures = {name: one.message for name, one in run.outcomes.items() if one.status == "failed"}
        return {} if run.stopped else failures

    def _to_indices(self, failures: dict[str, str]) -> frozenset[int]:
        return frozenset(self._indices[get_leaf(test)] for test in failures)

    def _choose_symptom(self, site: _Site, failures: dict[str, str]) -> Symptom | None:
        """Choose a test to show, such that another that fails can be hidden."""
        hideable = self._hideable & set(map(get_leaf, failures))
        if not (tests := [test for test in failures if hideable - {get_leaf(test)}]):
            return None
        # A report with values says more than one about a panic.
        test = min(tests, key=lambda one: ("left: " not in failures[one], len(failures[one]), one))
        return Symptom(
            test=self._indices[get_leaf(test)],
            report=write_report(self._crate, self._board.files, test, failures[test]),
            distance=self._measure_distance(test, site.placed.item.name),
        )

    def _measure_distance(self, test: str, name: str) -> int:
        """Count the calls from a test to a function, going by names alone."""
        definitions = index_tests(self._crate).get(get_leaf(test), [])
        reached = {word for one in definitions for word in list_words(one.item.tokens)}
        # The tests' own helpers add no distance.
        reached = _follow_calls(_follow_calls(reached, self._helpers), self._helpers)
        for distance in range(_FAR):
            if name in reached:
                return distance
            reached = _follow_calls(reached, self._calls)
        return _FAR


def _index_calls(functions: Iterable[tuple[str, Placed]]) -> dict[str, set[str]]:
    """Map each function's name to the words in it."""
    calls: defaultdict[str, set[str]] = defaultdict(set)
    for _, placed in functions:
        if placed.item.kind in ("fn", "macro_rules"):
            calls[placed.item.name].update(list_words(placed.item.tokens))
    return calls


def _follow_calls(names: set[str], calls: dict[str, set[str]]) -> set[str]:
    return names.union(*(calls.get(name, ()) for name in names))
