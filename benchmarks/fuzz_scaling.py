"""What each fuzzed parser costs at ten times the input. Ten would be linear, and a hundred quadratic."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.fuzz import targets
from benchmarks.harness import Figure, side_by_side
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.table import Table

# Leaves room for noise, and for caches that the larger input outgrows.
MAX_RATIO = 15


def _repeat(pattern: str, count: int, between: str = "") -> str:
    return between.join(pattern.replace("@", str(number)) for number in range(count))


def _feed(target: Callable[[bytes], None], *parts: str) -> Callable[[], None]:
    return partial(target, targets.SEPARATOR.join(part.encode() for part in parts))


def _compose(count: int) -> str:
    return "services:\n" + _repeat('  web@:\n    image: nginx  # a\n    ports: ["1@:80"]\n', count)


def _snapshot(count: int) -> str:
    arguments = {"problem": "a + b + x + x", "max_steps": 1000}
    actions = [{"rule": "commute", "node": 1}] * count
    head = {"format_version": 1, "env": "algebra", "env_version": "1"}
    return json.dumps({**head, "arguments": arguments, "actions": actions})


def _expression(text: str) -> Callable[[], object]:
    return lambda: parse(Table(), text)


_ASSERTION = "let e@ = vec![@]; assert_eq!(f(@), e@); println!();\n"
_RUST_TASK = '{"description": "Add @", "tests": [{"test_assertion": "assert!(f());"}]}\n'

# The usual size, and the job at a size.
SHAPES: dict[str, tuple[int, Callable[[int], Callable[[], object]]]] = {
    "config_edit, services": (
        20,
        lambda n: _feed(
            targets.config_edit, "compose", _compose(n), "add", "services.web1.labels", '{"a": "b"}'
        ),
    ),
    "config_edit, keys of a path": (
        9,
        lambda n: _feed(targets.config_edit, "compose", _compose(1), "add", _repeat("x-@", n, "."), "1"),
    ),
    "expression, terms": (12, lambda n: _expression(_repeat("3x^@", n, " + "))),
    "expression, factors": (12, lambda n: _expression(_repeat("2x", n, " * "))),
    "expression, brackets": (6, lambda n: _expression("(x + " * n + "1" + ")" * n)),
    "script, calls": (30, lambda n: _feed(targets.script, _repeat("pyautogui.moveTo(@, 5)  # 'a'\n", n))),
    "script, text": (100, lambda n: _feed(targets.script, f"pyautogui.write('{'a' * n}')")),
    "template, fields": (100, lambda n: _feed(targets.template, _repeat("df[{c@}] {{a}} { ", n), "price")),
    "assertions, tests": (
        30,
        lambda n: _feed(targets.assertions, _repeat(f"#[test] fn t@() {{ {_ASSERTION} }}", n)),
    ),
    "assertions, in one test": (
        30,
        lambda n: _feed(targets.assertions, f"#[test] fn t() {{ {_repeat(_ASSERTION, n)} }}"),
    ),
    "assertions, functions submitted": (
        30,
        lambda n: _feed(
            targets.assertions, "fn main() {}", "fn f();", _repeat("fn f@() -> u8 { g(@) }\n", n)
        ),
    ),
    "reply, lines of prose": (
        100,
        lambda n: _feed(targets.reply, _repeat('So {"a": @} <think>{</think> {"\n', n) + "```\nDONE\n```"),
    ),
    "snapshot, actions": (100, lambda n: _feed(targets.snapshot, _snapshot(n))),
    "task_file, YAML": (20, lambda n: _feed(targets.task_file, "config.yaml", _compose(n))),
    "task_file, JSON Lines": (100, lambda n: _feed(targets.task_file, "rust.json", _repeat(_RUST_TASK, n))),
    "task_file, problems": (20, lambda n: _feed(targets.task_file, "algebra.txt", _repeat("1@x + 2x\n", n))),
    "task_file, CSV": (
        200,
        lambda n: _feed(targets.task_file, "table.csv", "a,b,c\n" + _repeat("@.5,2024-01-31,n@\n", n)),
    ),
}


def measure() -> Iterator[Figure]:
    for name, (size, job) in SHAPES.items():
        small, large = side_by_side(job(size), job(10 * size), calls=2, rounds=5)
        detail = f"{small * 1e3:.2f} ms for {size:,}, {large * 1e3:.2f} ms for {10 * size:,}"
        yield Figure(f"{name}: cost at ten times the input", large / small, detail, at_most=MAX_RATIO)
