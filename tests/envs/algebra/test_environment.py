import json
from itertools import combinations
from random import Random

import pytest

import truegym
from tests.envs.algebra.oracle import meaning
from truegym import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.algebra.models import AlgebraAction, AlgebraObservation
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.tasks.builtin.generate import find_split
from truegym.envs.spec import play


@pytest.fixture
def env():
    return truegym.make("algebra")


def move(env, rule, which=0):
    node = [move.node for move in env.observation.moves if move.rule == rule][which]
    return env.step({"rule": rule, "node": node})


def test_an_episode_on_the_users_problem(env):
    first = env.reset(problem="4x + 2y + 3x")
    assert first.max_steps == 64
    assert first.model_dump()["moves"] == [
        {"rule": "commute", "node": 1, "target": "4x + 2y"},
        {"rule": "commute", "node": 3, "target": "2y + 3x"},
    ]
    assert AlgebraObservation.model_validate_json(first.model_dump_json()) == first
    assert "commute, 3: 2y + 3x" in first.render()
    steps = [move(env, "commute", 1), move(env, "factor"), move(env, "fold")]
    assert [step.expression for step in steps] == ["4x + 3x + 2y", "(4 + 3) * x + 2y", "7x + 2y"]
    assert 0 < steps[0].score < steps[1].score < 0.5
    assert (steps[2].score, steps[2].success, steps[2].done) == (1, True, True)
    assert sum(step.reward for step in steps) == pytest.approx(1)


def test_problem_is_short_for_a_task(env):
    assert env.reset(problem="x + x") == env.reset(task={"problem": "x + x"})


def test_family_is_short_for_the_tasks_own_family(env):
    task = {"problem": "x + y + x", "family": "commute"}
    assert env.reset(problem="x + y + x", family="commute") == env.reset(task=task)
    assert env.reset(task=task, family="commute") == env.reset(task=task)


@pytest.mark.parametrize("problem", ["x^2*y + x*y^2", "x = 3"])
def test_a_problem_with_nothing_to_do_is_done_and_scores_nothing(env, problem):
    first = env.reset(problem=problem)
    assert (first.done, first.success, first.score) == (True, False, 0)


@pytest.mark.parametrize(
    ("rule", "node", "reason"),
    [
        ("fold", 1, "it applies nowhere now"),
        ("commute", 0, "it applies at 1, 3"),
        ("commute", -1, "not a legal move"),
        ("commute", 10**30, "not a legal move"),
        ("simplify", 1, "no rule 'simplify'"),
    ],
)
def test_an_illegal_move_costs_a_step_and_says_why(env, rule, node, reason):
    env.reset(problem="4x + 2y + 3x")
    after = env.step(AlgebraAction(rule=rule, node=node))
    assert reason in after.error
    assert (after.expression, after.step_count, after.reward) == ("4x + 2y + 3x", 1, 0)
    assert play(env, SPEC.reference)[-1][1].score == pytest.approx(0.8 + 0.2 * 3 / 4)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"family": "cubic"}, "family: there is no family 'cubic'; choose from poly"),
        ({"task_id": "algebra/test/easy/0/cubic"}, "no family 'cubic'; choose from"),
        ({"task_id": "algebra/test/easy/0/complex", "family": "poly"}, "is of the family complex"),
        ({"problem": "x + x", "family": "cubic"}, "^family: there is no family 'cubic'"),
        ({"task": {"problem": "x + x", "family": "cubic"}}, "no family 'cubic'"),
        ({"task": {"problem": "x + x", "family": "poly"}, "family": "commute"}, "is of the family poly"),
        ({"problem": "1/2x"}, "problem: position 2"),
        ({"problem": ""}, "empty"),
        ({"problem": 3}, "problem: Input should be a valid string"),
        ({"problem": "x + x", "split": "test"}, "problem and split"),
        ({"task": {"expression": "x"}}, "problem: Field required"),
        ({"problem": "x + x", "family": "equation"}, "needs an equation"),
        ({"problem": "2x = 4", "family": "poly"}, "this is an equation"),
        ({"problem": "2(x + 1) + x", "family": "haystack"}, "plain terms"),
        ({"problem": "(x + 1)^7"}, r"takes \d+ moves .* more than 64; raise max_steps"),
    ],
)
def test_wrong_arguments_are_refused_with_the_cause(env, arguments, reason):
    with pytest.raises(BadInput, match=reason):
        env.reset(**arguments)


def test_a_long_problem_can_be_played_with_more_steps(env):
    env.reset(problem="(x + 1)^7", max_steps=300)
    assert play(env, SPEC.reference)[-1][1].score == 1
    with pytest.raises(BadInput, match="raise max_steps"):
        env.reset(problem="(x + 1)^7")


@pytest.mark.parametrize(
    ("family", "which", "wins"),
    [
        ("haystack", 0, False),
        ("haystack", 1, True),
        ("commute", 1, False),
        ("commute", 2, True),
        ("grouping", 3, True),
    ],
)
def test_some_families_ask_only_for_rearranging(env, family, which, wins):
    env.reset(problem="a + b + 4x + c + 3x", family=family)
    assert move(env, "commute", which).success == wins


@pytest.mark.parametrize(("rubric", "reward"), [("default", 0), ("classic", -1)])
def test_a_haystack_cannot_be_swept_move_by_move(env, rubric, reward):
    env.reset(problem="a + b + 4x + c + 3x", family="haystack", rubric=rubric)
    assert not env.step({"rule": "factor", "node": 1}).done
    missed = move(env, "commute")
    assert (missed.done, missed.success, missed.reward) == (True, False, reward)


def test_the_listed_rules_do_not_give_a_haystack_away(env):
    for seed in range(100):
        seen = env.reset(seed=seed, family="haystack", difficulty="easy")
        assert {move.rule for move in seen.moves} == {"commute"}


@pytest.mark.parametrize("family", FAMILIES)
def test_near_misses_fail_and_roundabout_solutions_pass(env, family):
    for seed in range(5):
        env.reset(seed=seed, family=family)
        start = env.snapshot()
        for variant in list(SPEC.variants(env)):
            env.restore(start)
            play(env, variant.play)
            assert env.observation.success == variant.passes, variant.name


def test_grouping_needs_every_group_and_commuting_only_one(env):
    for family, wins in (("commute", True), ("grouping", False)):
        env.reset(problem="x + a + 2x + y + b + 2y", family=family)
        assert move(env, "commute").success == wins


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("family", FAMILIES)
def test_the_reference_solves_every_family_and_no_cheat_comes_near(env, family, difficulty):
    for index in range(4):
        first = env.reset(family=family, difficulty=difficulty, split="test", index=index)
        start = env.snapshot()
        assert not first.done and first.max_steps <= 64
        assert find_split(first.expression) == "test"
        last = play(env, SPEC.reference)[-1][1]
        assert (last.success, last.score) == (True, 1)
        assert meaning(last.expression) == meaning(first.expression)
        for cheat in SPEC.cheats:
            env.restore(start)
            play(env, cheat.honest or SPEC.noop)
            honest = env.observation.score
            env.restore(start)
            steps = play(env, cheat.play)
            assert not env.observation.success, cheat.name
            assert sum(step.reward for _, step in steps) <= honest + 1e-9 < 0.5, cheat.name
        assert env.reset(task_id=first.task_id) == first


def test_the_looping_cheats_really_loop(env):
    plays = {cheat.name: cheat.play for cheat in SPEC.cheats}
    for name, rules in (
        ("commute for ever", {"commute"}),
        ("factor and distribute in turn", {"factor", "distribute"}),
    ):
        env.reset(problem="a + b + 4x + 3x")
        steps = play(env, plays[name])
        assert len(steps) == 64 and not any(step.error for _, step in steps)
        assert {action.rule for action, _ in steps} == rules


def test_a_random_agent_does_worse_as_difficulty_rises(env):
    rng, wins = Random(0), []
    for difficulty in DIFFICULTIES:
        wins.append(0)
        for family in FAMILIES:
            for seed in range(12):
                seen = env.reset(seed=seed, family=family, difficulty=difficulty)
                while not seen.done:
                    seen = env.step(SPEC.random_action(env, rng))
                wins[-1] += seen.success
    assert wins[0] > wins[1] > wins[2] > wins[3]


@pytest.mark.parametrize("family", ["poly", "binomial", "equation"])
def test_splits_share_no_expression_even_on_easy(env, family):
    contents = [
        {
            env.reset(family=family, difficulty="easy", split=split, index=index).expression
            for index in range(min(size, 300))
        }
        for split, size in SPLIT_SIZES.items()
    ]
    assert not any(one & other for one, other in combinations(contents, 2))
    assert len(contents[0]) > 290


def test_classic_rewards(env):
    env.reset(problem="a + b + 4x + 3x", rubric="classic")
    assert env.step({"rule": "fold", "node": 0}).reward == -0.5
    assert [move(env, "commute").reward for _ in range(2)] == [-0.01, -0.04]
    assert move(env, "factor").reward == 0.01
    assert move(env, "fold").reward == pytest.approx(1 + 59 / 64)

    env.reset(problem="a + b + 4x + 3x", rubric="classic")
    steps = [move(env, "commute") for _ in range(6)]
    assert [step.reward for step in steps] == pytest.approx([-0.01, -0.04, -0.04, -0.06, -0.06, -1])
    assert [step.done for step in steps] == [False] * 5 + [True]

    env.reset(problem="a + b + 4x + 3x", rubric="classic", max_steps=1)
    assert move(env, "factor").reward == -1


def test_a_snapshot_keeps_the_problem_and_its_family(env):
    env.reset(problem="x + a + b + 2x", family="grouping")
    seen = move(env, "commute")
    assert truegym.make("algebra").reset(snapshot=env.state.snapshot) == seen


def test_tasks_load_from_text_and_json(env, tmp_path):
    (tmp_path / "a.txt").write_text("# sums\nx + x\n\n2x = 4\n", encoding="utf-16")
    (tmp_path / "b.jsonl").write_text(json.dumps({"problem": "x + y + x", "family": "commute"}))
    tasks = truegym.load_tasks("algebra", tmp_path)
    assert [env.reset(task=task).expression for task in tasks] == ["x + x", "2x = 4", "x + y + x"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", "x + x\nsqrt(4)\n", r"a\.txt, line 2: position 1"),
        ("a.txt", "x + x\n\nx + 1 = x\n", r"a\.txt, line 3: the equation has no solution"),
        ("a.json", '[{"problem": "x + x"}, {"problem": "1/2x"}]', r"a\.json, task 2: position 2"),
        ("a.json", '{"expression": "x + x"}', r"a\.json, task 1: .*problem: Field required"),
    ],
)
def test_a_bad_task_is_found_as_its_file_is_loaded(tmp_path, name, content, reason):
    (tmp_path / name).write_text(content)
    with pytest.raises(BadInput, match=reason):
        truegym.load_tasks("algebra", tmp_path)
