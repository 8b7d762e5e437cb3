from random import Random

import pytest

from tests.envs.algebra.oracle import general_problem, meaning, random_walks
from truegym import BadInput
from truegym.envs.algebra.engine.listing import describe_moves
from truegym.envs.algebra.engine.rewrite import apply, list_legal_moves
from truegym.envs.algebra.engine.rules import MAX_NODES, RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.solver import solve


def outcomes(text):
    """Each legal move as its rule, its target and where it leads."""
    problem = pose(text)
    root = problem.start
    return {
        (shown.rule, shown.target, apply(problem.table, root, move).text)
        for move, shown in zip(root.moves, describe_moves(root, root.moves), strict=True)
    }


def test_random_moves_keep_the_value_and_read_back():
    walked = list(random_walks(Random(0), 6000))
    assert [error for _, error in walked if error] == []
    assert {rule for rule, _ in walked} == set(RULE_NAMES)


@pytest.mark.parametrize(
    ("text", "rule", "target", "after"),
    [
        ("x + 4 - 7", "fold", "4 - 7", "x - 3"),
        ("2x * 3x^2", "multiply", "2x * 3x^2", "6x^3"),
        ("(x + 1) * 2x * 3x", "multiply", "2x * 3x", "(x + 1) * 6x^2"),
        ("2x * 3x * (x + 1)", "distribute", "2x * 3x * (x + 1)", "2x * 3x * x + 2x * 3x"),
        ("2 * (a + (b + c))", "associate", "(b + c)", "2 * (a + b + c)"),
        ("6x / 4", "divide", "6x / 4", "3x/2"),
        ("y + 4x + (3x + z)", "factor", "4x + 3x", "y + (4 + 3) * x + z"),
        ("2(x + 3)", "distribute", "2 * (x + 3)", "2x + 2 * 3"),
        ("(x + 1)^3", "power", "(x + 1)^3", "(x + 1)^2 * (x + 1)"),
        ("(2 * 3x)^2", "power", "(2 * 3x)^2", "2^2 * (3x)^2"),
        ("y + 0x", "identity", "0 * x", "y + 0"),
        ("-(x - y)", "negate", "-(x - y)", "-x + y"),
        ("5 - (3 - x)", "restate", "-(3 - x)", "5 - 3 + x"),
        ("a - b + (c + d)", "commute", "-b + c", "a + c + (-b + d)"),
        ("a + (b + (c + d))", "associate", "(b + (c + d))", "a + b + (c + d)"),
        ("2x + 3 = 7", "subtract", "3", "2x = 7 - 3"),
        ("2x = 4", "isolate", "2x", "x = 4 / 2"),
    ],
)
def test_each_rule_acts_on_its_target(text, rule, target, after):
    assert (rule, target, after) in outcomes(text)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("x + (2x)^2", "x + 4x^2"),
        ("5 - (3 - 4x)", "2 + 4x"),
        ("2^64", "18446744073709551616"),
        ("3 * 0.1", "3/10"),
        ("x - -x * x", "x + x^2"),
        ("x - (-2/3)", "x + 2/3"),
        ("-(x - y)", "-x + y"),
        ("0x + y", "y"),
        ("x^0", "1"),
    ],
)
def test_what_other_tools_get_wrong_comes_out_right(text, result):
    solution = solve(text)
    assert solution.steps
    assert solution.result == result
    assert all(meaning(after) == meaning(text) for _, _, after in outcomes(text))


def test_a_long_text_is_solved_like_any_other():
    assert solve(" + ".join(["9" * 90] * 60)).result == str(60 * int("9" * 90))


def test_unlike_terms_in_the_same_variables_are_already_simplified():
    solution = solve("x^2*y + x*y^2")
    assert (solution.solved, solution.steps, solution.result) == (True, (), "x^2*y + x*y^2")


def test_the_goal_is_reached_from_wherever_random_moves_lead():
    rng = Random(3)
    for _ in range(150):
        text, problem = general_problem(rng)
        node = problem.start
        for _ in range(rng.randint(0, 8)):
            if moves := list_legal_moves(problem.table, node):
                node = apply(problem.table, node, rng.choice(moves))
        for move in problem.find_route(node, 1000):
            assert move in node.moves
            assert min(apply(problem.table, node, other).work for other in node.moves) < node.work
            node = apply(problem.table, node, move)
        value = meaning(text)
        assert meaning(node.text) == value
        if "=" not in text:
            assert node.size == max(1, 2 * len(value) - 1), "one node a term, and a sign between each two"


def test_a_move_that_would_pass_the_limit_on_nodes_is_not_listed():
    problem = pose(f"({' + '.join(['2x'] * 20)})({' + '.join(['3y'] * 20)})")
    legal = list_legal_moves(problem.table, problem.start)
    left_out = [move for move in problem.start.moves if move not in legal]
    assert [RULE_NAMES[move % RULE_COUNT] for move in left_out] == ["distribute"]
    assert all(apply(problem.table, problem.start, move).size <= MAX_NODES for move in legal)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x + 1 = x", "no solution"),
        ("2(x + 1) = 2x + 2", "holds for every value"),
        ("0x = 3", "no solution"),
        ("(x + 1)^40", "too many steps; the limit is 1,000"),
        ("".join(f"({letter} + 1)" for letter in "abcdfgh") + "(x + x)", "too long; the limit is 256 nodes"),
    ],
)
def test_a_problem_that_cannot_be_finished_gets_the_reason(text, reason):
    with pytest.raises(BadInput, match=reason):
        solve(text)
