import pickle
import re
from collections import Counter
from itertools import chain, product, repeat
from pathlib import Path
from random import Random

import numpy as np
import pytest

import truegym
from tests.envs.algebra.oracle import form_problem, meaning, random_form_walks
from truegym import BadInput
from truegym.core.errors import Refusal
from truegym.core.tasks.ids import ALL_SPLITS, TaskId
from truegym.envs.algebra.forms.expressions import Bracket
from truegym.envs.algebra.forms.problem import MAX_NODES, FormProblem, decode
from truegym.envs.algebra.forms.reading import parse_form, pose_form
from truegym.envs.algebra.forms.rules import EXPAND, RULE_NUMBERS, RULES
from truegym.envs.algebra.forms.world import FormWorld
from truegym.envs.algebra.models import AlgebraAction
from truegym.envs.algebra.solver import solve
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.tasks.builtin.forms import generate
from truegym.envs.algebra.tasks.builtin.forms.generate import HELD_OUT_PAIRS, choose_parts
from truegym.envs.algebra.tasks.builtin.forms.levels import get_level
from truegym.envs.algebra.tasks.builtin.forms.parts import OTHER_PARTS, factor_by_grouping
from truegym.envs.algebra.tasks.builtin.forms.trades import trade
from truegym.envs.algebra.tasks.own.problem_files import read_problems
from truegym.envs.spec import play
from truegym.planning.beam import beam_search
from truegym.planning.swarm import Swarm

TEXTBOOK = [task for _, task in read_problems(Path(__file__).with_name("textbook.txt"))]
QUADRATIC = {"problem": "x^2 + 5x + 6", "target": "(x + 2)(x + 3)"}


@pytest.fixture
def env():
    return truegym.make("algebra")


def rewrite(text, rule, node, other=None):
    """Apply a rule to the nodes that have these texts. A factor that `text` lacks comes from the target."""
    problem = FormProblem(parse_form(text), parse_form(f"z * {other if other and other not in text else 1}"))
    numbers = {one.text: n for n, one in enumerate(problem.list_nodes(problem.start))}
    return problem.apply(problem.start, rule, numbers[node], numbers.get(other)).text


def test_every_move_keeps_the_value_and_reads_back():
    walked = list(random_form_walks(Random(0), 1200))
    assert [error for _, error in walked if error] == []
    assert min(Counter(rule for rule, _ in walked)[name] for name in RULE_NUMBERS) > 50


@pytest.mark.parametrize("rule", RULES, ids=RULE_NUMBERS)
def test_the_example_that_agents_read_is_what_the_rule_does(rule):
    before, after = rule.example
    named = {"expand": ("(a + 3)",), "collect": ("2(a + b)(x + 1)", "-4(a + b)(y - 1)")}
    text, *nodes = re.split(", on | with ", before.rstrip(","))
    assert rewrite(text, rule.name, *nodes or named[rule.name]) == parse_form(after).text


@pytest.mark.parametrize(
    ("text", "move", "expected"),
    [
        ("(x + 1)^2", ("expand", "(x + 1)"), "x(x + 1) + (x + 1)"),
        ("2a + 3b + c", ("collect", "2a", "3b"), "(2a + 3b) + c"),
        ("-2x - 4 + y", ("collect", "-2x", "-4"), "-2(x + 2) + y"),
        ("x/2 + x*y/2", ("collect", "x/2", "x*y/2"), "x(y/2 + 1/2)"),
        ("a(x + y) + a(x - y)", ("collect", "a(x + y)", "a(x - y)"), "2a*x"),
        ("a*b(x + y) + 3a", ("collect", "a*b(x + y)", "3a"), "a(b(x + y) + 3)"),
        ("3y^2", ("complete", "3y^2", "(x + 2y)"), "3y(x + 2y)/2 - 3x*y/2"),
        ("3a(x + 1)", ("split", "a", "(x + 2)"), "(3a - x - 2)(x + 1) + (x + 1)(x + 2)"),
        ("a(x + y)", ("split", "(x + y)", "(x + z)"), "a(x + z) + a(y - z)"),
        ("a(x + 3)", ("pad", "(x + 3)", "(x + y)"), "a(2x + y + 3) - a(x + y)"),
    ],
)
def test_a_rule_does_what_its_words_say_in_awkward_cases(text, move, expected):
    assert rewrite(text, *move) == parse_form(expected).text


def test_order_and_signs_are_notation_and_nothing_else_is():
    assert parse_form("3 + (b - a)(y + x)2 + 1").text == "-2(a - b)(x + y) + 4"
    assert parse_form("((x + 2))") == parse_form("2 + x")
    assert parse_form("y(2x + 4)") != parse_form("2y(x + 2)")
    assert parse_form("y + (x + 2)") != parse_form("y + x + 2")


def test_the_listed_moves_are_the_accepted_ones():
    rng = Random(1)
    for problem in (form_problem(rng) for _ in range(12)):
        nodes = problem.list_nodes(problem.start)
        listed, accepted = set(), set()
        for rule, node, others in problem.list_moves(problem.start):
            listed |= {(rule.name, node, nodes[other].factor or other) for other in others or [node]}
        for rule, node, other in product(RULE_NUMBERS, range(len(nodes)), range(len(nodes))):
            try:
                problem.apply(problem.start, rule, node, other)
            except Refusal:
                continue
            if rule != "expand" or other == node:
                accepted.add((rule, node, nodes[other].factor or other))
        assert listed == accepted


@pytest.mark.parametrize("level", range(5, 21))
def test_the_reference_reaches_an_equal_target_and_only_its_last_move_is_paid(env, level):
    for split in ALL_SPLITS:
        first = env.reset(split=split, difficulty=level, index=1)
        assert first.task_id == f"algebra/{split}/{level}/1"
        assert meaning(first.expression) == meaning(first.target)
        rewards = [seen.reward for _, seen in play(env, SPEC.reference)]
        assert rewards == [0] * (first.max_steps - get_level(level).spare_steps - 1) + [1]


@pytest.mark.parametrize("index", range(10))
def test_multiplying_out_both_ends_takes_more_moves_than_are_allowed(env, index):
    first = env.reset(split="test", difficulty=8, index=index)
    moves = 0
    for expression in map(parse_form, (first.expression, first.target)):
        while node := next(filter(EXPAND.fits, expression.nodes), None):
            expression, moves = EXPAND.apply(expression, node, node), moves + 1
    assert moves > first.max_steps


def list_vectors(expression, letters):
    brackets = {node.factor for node in expression.nodes if isinstance(node.factor, Bracket)}
    weights = [{term.body: term.coefficient for term in bracket.terms} for bracket in brackets]
    return np.array([[one.get(body, 0) for body in ("", *letters)] for one in weights])


def test_a_long_route_leaves_little_trace_in_the_targets_brackets(env):
    growth, are_visible_sums = [], []
    for index in range(6):
        first = env.reset(split="test", difficulty=12, index=index)
        letters = sorted(set(filter(str.isalpha, first.expression)))
        start, target = (list_vectors(parse_form(text), letters) for text in (first.expression, first.target))
        growth.append(np.square(target).mean() / np.square(start).mean())
        signed = np.concatenate([start, -start, target, -target])
        sums = {tuple(one + other) for one in signed for other in signed}
        are_visible_sums += [tuple(bracket) in sums for bracket in target]
    assert np.mean(growth) < 2
    assert np.mean(are_visible_sums) < 0.25


def test_parts_that_cannot_fit_together_are_chosen_again(monkeypatch):
    # Three variables have too few monomials for three groupings.
    choices = chain([[factor_by_grouping] * 3], repeat([trade]))
    monkeypatch.setattr(generate, "choose_parts", lambda *_: next(choices))
    task = generate.generate_form_task(TaskId("algebra", "train", 8, 0))
    assert task.par == 2 * get_level(8).trades


def test_the_stated_score_is_the_one_that_is_paid(env):
    first = env.reset(**QUADRATIC)
    assert "at most 3 steps scores 1, and in more scores 0.8 + 0.2 * 3 / steps" in first.render()
    env.step({"rule": "expand", "node": 0})
    assert play(env, SPEC.reference)[-1][1].score == pytest.approx(0.8 + 0.2 * 3 / 4)


def test_a_split_has_its_own_pairs_of_parts_and_no_other_has_them():
    rng = Random(0)
    for split in ALL_SPLITS:
        drawn = [set(choose_parts(rng, get_level(level), split)) for level in (5, 12, 20) * 100]
        assert set().union(*drawn) >= set(OTHER_PARTS)
        for owner, pairs in HELD_OUT_PAIRS.items():
            assert {any(parts >= set(pair) for pair in pairs) for parts in drawn} == {owner == split}


def test_the_family_is_form_from_level_5_only(env):
    named = env.reset(split="test", index=2, family="form")
    assert named.task_id == "algebra/test/5/2/form"
    assert env.reset(task_id="algebra/test/5/2", family="form").render() == named.render()
    for arguments in ({"family": "poly", "difficulty": 8}, {"family": "form", "difficulty": "hard"}):
        with pytest.raises(BadInput, match="difficulty: the family"):
            env.reset(**arguments)


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (("factor", 3, 5), "no rule 'factor'; its rules are expand, collect"),
        (("expand", 1, None), "whose nodes are 3 to 7"),
        (("expand", 3, None), "node must be a bracket; node 3 is the term x^2"),
        (("collect", 3, None), "collect needs `other`"),
        (("collect", 3, -1), "collect needs `other`"),
        (("collect", 3, 3), "another term of the expression"),
        (("collect", 3, 0), "another term of the expression"),
        (("complete", 7, 1), "divides the node; node 1 is the factor (x + 2)"),
        (("split", 6, 1), "a term that has two or more"),
        (("pad", 4, 5), "other must be a factor"),
    ],
)
def test_an_illegal_move_costs_a_step_and_says_why(env, action, error):
    first = env.reset(**QUADRATIC)
    seen = env.step(dict(zip(("rule", "node", "other"), action, strict=True)))
    assert error in seen.error and seen.expression == first.expression
    assert play(env, SPEC.reference)[-1][1].score == pytest.approx(0.8 + 0.2 * 3 / 4)


def test_an_expression_grows_only_up_to_the_limits(env):
    env.reset(seed=0, difficulty=20, max_steps=80)
    rng, errors = Random(0), []
    while not env.observation.done:
        seen = env.step(SPEC.random_action(env, rng))
        errors += filter(None, [seen.error])
        assert len(seen.nodes) <= MAX_NODES
    assert errors and all("limit" in error for error in errors)


def test_a_model_reads_the_rules_and_the_target_once_and_every_number(env):
    first = env.reset(problem="2x^2 + 3x + 4", target="x(2(x + 1) + 1) + 4", rubric="classic")
    assert "[2] (2(x + 1) + 1)\n[3] 4\nInside these: [4] (x + 1)\n" in first.render()
    changes = env.step({"rule": "collect", "node": 5, "other": 7}).render_changes(first)
    expected = "Expression: x(2x + 3) + 4\n[5] x(2x + 3)  factors: [6] x  [7] (2x + 3)\n[8] 4\n\nSteps left"
    assert changes.startswith(expected)
    assert env.reset(snapshot=env.state.snapshot).expression == "x(2x + 3) + 4"


def test_tasks_with_no_target_are_as_they_were(env):
    first = env.reset(problem="4x + 3x")
    assert (first.target, first.rules, first.nodes) == ("", "", [])
    assert "there is no rule 'collect'" in env.step({"rule": "collect", "node": 0, "other": 2}).error
    assert env.step({"rule": "factor", "node": 1, "other": 0}).error is None


@pytest.mark.parametrize("task", TEXTBOOK, ids=lambda task: task["problem"])
def test_a_school_exercise_loads_and_is_solved(env, task):
    env.reset(task=task)
    assert play(env, SPEC.reference)[-1][1].score == 1
    assert meaning(env.observation.expression) == meaning(task["target"])


def test_a_solution_sets_par_where_no_search_would_find_one(env):
    first = env.reset(seed=0, difficulty=12)
    solution = [action.model_dump(exclude_unset=True) for action in SPEC.reference(env)]
    own = env.reset(task={"problem": first.expression, "target": first.target, "solution": solution})
    assert own.max_steps == len(solution) + 3
    assert play(env, SPEC.reference)[-1][1].score == 1


def test_a_task_at_its_target_has_nothing_to_do(env):
    assert env.reset(problem="(b + a)c", target="c(a + b)").done


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"problem": "x + 1", "target": "x + 2"}, "not equal"),
        ({"problem": "x", "target": "x +"}, "in the target, position 4"),
        ({"problem": "x", "target": ""}, "in the target, the expression is empty"),
        ({"problem": "x = 1", "target": "x"}, "not with an equation"),
        ({"problem": "1/x", "target": "x"}, "dividing by a variable"),
        ({"problem": "x/(1 - 1)", "target": "x"}, "division by zero"),
        ({"problem": "9^9^9", "target": "x"}, "an exponent must be"),
        ({"problem": "(99^50)^1000", "target": "x"}, "too large"),
        ({"problem": "(x^1000)^1000", "target": "x"}, "degree is too large"),
        ({"problem": " + ".join(f"x^{n}" for n in range(99)), "target": "x"}, "limit is 192 nodes"),
        ({"problem": "2x^2 + 6x + 5", "target": "(x + 1)^2 + (x + 2)^2"}, "give the task a `solution`"),
        ({"target": "x"}, "goes with `problem`"),
        ({"problem": "x", "family": "form"}, "needs a target"),
        ({**QUADRATIC, "family": "poly"}, "takes no target"),
        ({"task": {"problem": "x + x", "solution": []}}, "only a task with a target"),
        ({"task": {**QUADRATIC, "solution": []}}, "which is not the target"),
        ({"task": {**QUADRATIC, "solution": [{"rule": "expand", "node": 3}]}}, "solution.0: for expand"),
    ],
)
def test_a_bad_task_is_refused_with_the_reason(env, arguments, error):
    with pytest.raises(BadInput, match=re.escape(error)):
        env.reset(**arguments)


@pytest.mark.parametrize("planner", [beam_search, lambda world: Swarm(world, cloning_rounds=4).run()])
def test_a_planners_actions_solve_the_episode(env, planner):
    env.reset(**QUADRATIC)
    space = SPEC.moves(env)
    seen = [env.step(space.action(action)) for action in planner(space.world).actions]
    assert seen[-1].success and not any(one.error for one in seen)


def test_a_state_and_its_world_can_go_to_another_process():
    world = FormWorld(pose_form("x(x + 1)/2 - (x - 1)", "x(x - 1)/2 + 1"))
    copy = pickle.loads(pickle.dumps(world))
    assert copy.from_array(world.get_state_array()).terms == world.start.terms
    assert copy.legal_actions(copy.start) == world.legal_actions(world.start)


@pytest.mark.parametrize("planner", ["beam", "swarm"])
def test_what_solve_finds_is_a_solution_for_a_task(env, planner):
    found = solve(QUADRATIC["problem"], target=QUADRATIC["target"], planner=planner)
    assert (found.solved, found.result, len(found.steps)) == (True, QUADRATIC["target"], 3)
    solution = [{"rule": step.rule, "node": step.node, "other": step.other} for step in found.steps]
    assert env.reset(task={**QUADRATIC, "solution": solution}).max_steps == 6


def test_solve_says_when_the_steps_are_too_few():
    found = solve(QUADRATIC["problem"], target=QUADRATIC["target"], max_steps=1)
    assert (found.solved, found.error) == (False, "beam found no route to the target within 1 steps")


def test_the_system_prompt_has_this_tasks_rules_and_no_others(env):
    seen = env.reset(split="test", difficulty=5, index=0)
    assert re.findall(r"(?m)^- (\w+):", seen.system_prompt()) == [rule.name for rule in RULES]
    assert AlgebraAction.parse(seen.system_prompt().splitlines()[-1]).other == 4
    assert env.reset(split="test", difficulty="easy", index=0).system_prompt() is None


@pytest.mark.parametrize(("level", "count"), [(5, 100), (6, 60), (8, 40), (20, 5)])
def test_trades_that_were_chosen_on_rows_can_be_made_by_the_rules(level, count):
    for index in range(count):
        task = generate.generate_form_task(TaskId("algebra", "train", level, index))
        expression, route = task.problem.start, task.find_route()
        for action in route:
            expression = task.problem.apply(expression, *decode(action))
        assert (expression, len(route)) == (task.problem.target, task.par)


def test_the_tool_says_which_of_its_rules_go_with_a_target():
    schema = AlgebraAction.tool_schema()["function"]["parameters"]["properties"]["rule"]
    assert [name for name in schema["enum"] if name in schema["description"]] == [rule.name for rule in RULES]
