"""An independent judge of expressions: Python's grammar reads them, and SymPy does the arithmetic."""

import ast
import operator
import re
import string
from functools import cache

import sympy

from truegym.core.errors import BadInput, Refusal
from truegym.core.tasks.ids import TaskId
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.rewrite import apply, list_legal_moves
from truegym.envs.algebra.engine.rules import RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.forms.problem import FormProblem
from truegym.envs.algebra.forms.reading import parse_form
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.tasks.source import TASKS

RING, *GENERATORS = sympy.ring(list(string.ascii_letters), sympy.QQ)
VARIABLES = dict(zip(string.ascii_letters, GENERATORS, strict=True))
JUXTAPOSED = re.compile(r"(?<=[0-9A-Za-z)])(?=[A-Za-z(])")


def constant(polynomial):
    assert polynomial.is_ground
    return polynomial.coeff(1)


def raise_to(base, exponent):
    times = int(constant(exponent))
    if times < 0:
        return RING(constant(base) ** times)
    return base**times if times else RING(1)


OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: left * (1 / constant(right)),
    ast.Pow: raise_to,
}


@cache
def number(value):
    exact = sympy.Rational(str(value))
    return RING(sympy.QQ(exact.p, exact.q))


def evaluate(tree):
    if isinstance(tree, ast.BinOp):
        return OPERATORS[type(tree.op)](evaluate(tree.left), evaluate(tree.right))
    if isinstance(tree, ast.UnaryOp):
        return -evaluate(tree.operand) if isinstance(tree.op, ast.USub) else evaluate(tree.operand)
    return VARIABLES[tree.id] if isinstance(tree, ast.Name) else number(tree.value)


def meaning(text):
    """An expression's polynomial. An equation's is left minus right, scaled so that only its root counts."""
    if "=" in text:
        left, right = text.split("=")
        return (meaning(left) - meaning(right)).monic()
    return evaluate(ast.parse(JUXTAPOSED.sub("*", text.strip()).replace("^", "**"), mode="eval").body)


def general_expression(rng, depth, letters="xyzX"):
    """Signs, fractions, decimals, powers and nested brackets, with plenty of 0 and 1."""
    if depth == 0:
        digit, letter = rng.choice("00111223456789"), rng.choice(letters)
        plain = [
            digit,
            digit,
            letter,
            digit + letter,
            f"-{letter}",
            f"{digit}.5",
            f"{digit}/{rng.randint(1, 6)}",
        ]
        powers = [f"{letter}^{rng.randint(0, 3)}", f"{digit}{letter}^2", letter + rng.choice(letters)]
        return rng.choice(plain + powers * (len(letters) > 1))

    def part():
        return general_expression(rng, rng.randint(max(0, depth - 2), depth - 1), letters)

    shapes = [
        lambda: f"{part()} + {part()}",
        lambda: f"{part()} - {part()} + {part()}",
        lambda: f"{part()} + ({part()})",
        lambda: f"{part()} - ({part()})",
        lambda: f"-({part()})",
        lambda: f"{part()} * {part()}",
        lambda: f"({part()})({part()})",
        lambda: f"({part()})^{rng.choice(['0', '1', '2', '2', '3', '(1 + 1)'])}",
        lambda: f"({part()}) / {rng.choice(['1', '2', '6', '-3', '(2/3)', '(1 - 4)', '2^-2', '(2 * 3)^-1'])}",
    ]
    return rng.choice(shapes)()


def general_problem(rng):
    """Text and problem: an expression or, one time in five, a linear equation."""
    while True:
        if rng.random() < 0.2:
            text = f"{general_expression(rng, 2, 'x')} = {general_expression(rng, 2, 'x')}"
            if meaning(text).degree(VARIABLES["x"]) != 1 or "^" in text:
                continue
        else:
            text = general_expression(rng, rng.randint(2, 4))
        try:
            return text, pose(text)
        except BadInput as error:
            assert re.search("the limit is|only linear", str(error)), (text, error)


def shape(node):
    """The whole tree, with no sharing."""
    children = getattr(node, "terms", None) or [
        getattr(node, name) for name in ("operand", "left", "right") if hasattr(node, name)
    ]
    carried = [getattr(node, name) for name in ("moves", "size", "growth", "value", "total_gap", "min_gap")]
    return type(node), node.text, carried, round(node.work, 9), [shape(child) for child in children]


def random_walks(rng, moves):
    """Make that many random legal moves. Yields each one's rule, and what went wrong or None."""
    while moves > 0:
        text, problem = general_problem(rng)
        value, node = meaning(text), problem.start
        for _ in range(min(moves, 25)):
            legal = list_legal_moves(problem.table, node)
            if not legal:
                break
            move, before = rng.choice(legal), node
            node, rule, error = apply(problem.table, node, move), RULE_NAMES[move % RULE_COUNT], None
            if meaning(node.text) != value:
                error = f"{text}: {rule} changed the value: {before.text} -> {node.text}"
            elif shape(parse(Table(), node.text)) != shape(node):
                error = f"{text}: {node.text} reads back differently"
            moves -= 1
            yield rule, error


def form_problem(rng):
    """A built-in problem, or an awkward expression with an unrelated target to take brackets from."""
    if rng.random() < 0.3:
        return TASKS.builtin(TaskId("algebra", "train", rng.randint(5, 8), rng.randrange(1000))).problem
    while True:
        texts = [general_expression(rng, rng.randint(2, 3)) for _ in range(2)]
        try:
            problem = FormProblem(*map(parse_form, texts))
        except BadInput as error:
            assert re.search("the limit is|an exponent", str(error)), (texts, error)
            continue
        assert meaning(problem.start.text) == meaning(texts[0]), texts[0]
        return problem


def random_form_walks(rng, moves):
    """As `random_walks`, with the rules of tasks that have a target."""
    while moves > 0:
        problem = form_problem(rng)
        value, now = meaning(problem.start.text), problem.start
        for _ in range(min(moves, 12)):
            if not (legal := list(problem.list_moves(now))):
                break
            rule, node, others = rng.choice(legal)
            try:
                before, now, error = (
                    now,
                    problem.apply(now, rule.name, node, rng.choice(others or [None])),
                    None,
                )
            except Refusal as refusal:
                assert "limit" in str(refusal)
                break
            if meaning(now.text) != value:
                error = f"{rule.name} changed the value: {before.text} -> {now.text}"
            elif parse_form(now.text).terms != now.terms:
                error = f"{now.text} reads back differently"
            moves -= 1
            yield rule.name, error
