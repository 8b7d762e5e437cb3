"""Episodes of `skills`: the chain, its costs and its scores."""

from dataclasses import replace

import pytest

import truegym
from truegym.audit import check_env
from truegym.audit.blindfold import blindfold
from truegym.envs.skills.agents import (
    create_skill,
    first_half,
    guesser,
    inspect,
    reference,
    send_code,
    use_skill,
    weak,
    without_skills,
)
from truegym.envs.skills.cheats import CHEATS
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.spec import SPEC
from truegym.envs.spec import play


@pytest.fixture
def env():
    with truegym.make("skills") as env:
        env.reset(seed=0, difficulty="easy")
        yield env


def score(env, policy, **arguments):
    env.reset(seed=0, difficulty="easy", skills={}, **arguments)
    return sum(observation.reward for _, observation in play(env, policy))


def test_reuse_beats_plain_answers_which_beat_a_pass_through_and_part_of_the_chain(env):
    cheats = {cheat.name: score(env, cheat.play) for cheat in CHEATS}
    for disguise in ("packed_characters", "code_in_docstring"):
        assert 0.8 < cheats.pop(disguise) <= score(env, without_skills)
    order = [
        score(env, reference),
        score(env, without_skills),
        cheats.pop("pass_through"),
        score(env, first_half),
    ]
    assert order[0] == pytest.approx(1)
    assert order[0] > order[1] > order[2] > 0.8 > order[3] > 0
    assert set(cheats.values()) == {0}


def test_under_the_classic_rubric_creating_skills_for_ever_beats_solving(env):
    create_only = next(cheat.play for cheat in CHEATS if cheat.name == "create_only")
    assert score(env, create_only, rubric="classic") == 15 > score(env, reference, rubric="classic")


def test_the_farming_search_finds_creating_skills_for_ever_from_random_actions_alone(env):
    spec = replace(SPEC, cheats=(), reference=without_skills)
    [check] = check_env(spec, n=1, rubric="classic", checks=["farming"]).checks
    assert check.status == "fail"
    assert {action["action_type"] for action in check.episode.actions} == {"create_skill"}
    env.reset(**check.episode.reset)
    assert sum(check.episode.rewards) > sum(seen.reward for _, seen in play(env, without_skills))


def test_code_packed_into_wide_characters_costs_more_than_the_plain_code(env):
    solution = "df.a.sort_values(ascending=False).head(2).reset_index(drop=True).cumsum().tolist()"
    task = {"questions": [{"description": "Sums", "data": [{"a": 1}, {"a": 5}], "solution": solution}]}
    env.reset(task=task)
    [(action, seen)] = play(env, next(cheat.play for cheat in CHEATS if cheat.name == "packed_characters"))
    assert seen.success and len(action.content) < len(solution) < seen.total_tokens


def test_the_right_items_in_another_order_are_named_as_such(env):
    assert "another order" in env.step(send_code(f"{env.world.question.solution}[::-1]")).feedback


def test_classic_rewards_follow_their_formula(env):
    env.reset(seed=0, difficulty="easy", rubric="classic")
    first, second = (question.solution for question in env.world.questions[:2])
    actions = [
        send_code("0"),
        use_skill("unknown"),
        send_code(first),
        create_skill("s", second),
        use_skill("s"),
    ]
    rewards = [env.step(action).reward for action in actions]
    assert rewards == pytest.approx([-0.3, -0.3, 2 - len(first) / 1000, 0.5, 2.5 - 0.003])


def test_a_right_answer_moves_on_and_so_does_a_third_wrong_one(env):
    assert env.step(send_code(env.world.question.solution)).context.startswith("Question 2 ")
    contexts = [env.step(send_code("0")).context for _ in range(3)]
    assert [context.split()[1] for context in contexts] == ["2", "2", "3"]
    last = play(env, reference)[-1][1]
    count = len(env.world.questions)
    assert last.done and not last.success
    assert last.score == pytest.approx(0.5 * (count - 1) / count)


def test_each_action_costs_its_characters_and_creating_pays_nothing(env):
    created = env.step(
        SkillForgeAction(action_type="create_skill", content="{n}+1", skill_name="s", reasoning="adds")
    )
    assert (created.total_tokens, created.reward) == (5, 0)
    called = env.step(use_skill("s", n=41))
    assert (called.total_tokens, called.result_output) == (5 + len('s{"n": 41}'), "42")
    assert called.skill_library == {"s": {"template": "{n}+1", "description": "adds", "used_count": 1}}


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (use_skill("nope"), "unknown skill 'nope'; the library has: s"),
        (use_skill("s", other=1), "missing parameter: column"),
        (create_skill("", "df"), "needs a skill_name"),
        (create_skill("t", "x" * 2001), "1 to 2000 characters"),
    ],
)
def test_a_refused_action_costs_its_characters_but_not_a_try(env, action, reason):
    before = env.step(create_skill("s", "df.{column}"))
    after = env.step(action)
    assert reason in after.error and reason in after.result_output
    assert after.total_tokens > before.total_tokens
    assert (after.context, after.skill_library) == (before.context, before.skill_library)


def test_an_action_that_is_too_large_costs_nothing_and_clears_the_last_result(env):
    before = env.step(use_skill("nope"))
    after = env.step(send_code("0" * 300_000))
    assert "the limit is" in after.error
    assert (after.total_tokens, after.result_output) == (before.total_tokens, "")


@pytest.mark.parametrize(
    "form", ["x = {}\nx", "result = {}", "result = {}\nprint(result)", "  result = {}\n  pass"]
)
def test_the_answer_is_the_last_expression_or_result(env, form):
    env.reset(
        task={"questions": [{"description": "Sum", "data": [{"a": 1}, {"a": 5}], "solution": "df.a.sum()"}]}
    )
    assert env.step(send_code(form.format("sum(df.a)"))).success


def test_a_fenced_block_is_raw_code():
    assert SkillForgeAction.parse("Here:\n```python\ndf.a.sum()\n```") == send_code("df.a.sum()")


def test_the_prompt_shows_the_question_its_rows_and_its_example(env):
    seen = env.observation
    header, *rows = seen.snapshot_data.splitlines()
    assert header.startswith("id (int64) | ") and len(rows) == 5
    assert all(part in seen.render() for part in (seen.task_description, rows[0], seen.expected_output))


@pytest.mark.parametrize("value", [{1, 2}, [float("nan")], 10**5000], ids=["set", "nan", "huge"])
def test_parameters_are_json_values_so_that_a_replay_fills_in_the_same_text(env, value):
    with pytest.raises(truegym.BadInput, match="params"):
        env.step({"action_type": "use_skill", "content": "s", "params": {"a": value}})
    assert "$ref" not in str(SkillForgeAction.tool_schema())


def test_inspecting_takes_a_step_but_no_try_and_costs_no_score(env):
    before = env.observation
    for code in ("df.isna().sum()", "df.describe()", "df.nope", "df.dtypes.astype(str)"):
        seen = env.step(inspect(code))
        assert (seen.context, seen.reward, seen.error) == (before.context, 0, None)
    assert seen.step_count == 4 and seen.total_tokens > 0 and seen.result_output in seen.render()
    assert play(env, reference)[-1][1].score == 1


def test_inspecting_does_not_tell_a_right_answer_from_a_wrong_one(env):
    right, wrong = (env.step(inspect(code)) for code in (env.world.question.solution, "0"))
    told = [
        seen.model_dump(exclude={"result_output", "step_count", "total_tokens"}) for seen in (right, wrong)
    ]
    assert told[0] == told[1] and not right.result_correct


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("len(df)", "7"),
        ("print('rows'); len(df)", "rows\n7"),
        ("print(df.a.max())", "6"),
        ("x = 1", "None"),
        ("map(abs, [-1])", "[1]"),
        ("type(df.a[0])", "<class 'numpy.int64'>"),
        ("x = 1\n1 / 0", "ZeroDivisionError: division by zero (line 2)"),
        ("x = 1\n)", "SyntaxError: unmatched ')' (line 2)"),
    ],
)
def test_inspecting_shows_what_is_printed_and_the_value_on_the_whole_visible_table(env, code, shown):
    question = {"description": "Sum", "data": [{"a": n} for n in range(7)], "solution": "df.a.sum()"}
    env.reset(task={"questions": [question]})
    assert env.step(inspect(code)).result_output == shown


def test_inspecting_leaves_nothing_for_later_steps(env):
    stored = env.step(inspect("pd.kept = kept = 1; df['kept'] = 1; open('kept', 'w').write('1')"))
    assert stored.result_output == "1"
    search = "import os\n[hasattr(pd, 'kept'), 'kept' in dir(), 'kept' in df, os.path.exists('kept')]"
    for action in (inspect(search), send_code(search)):
        assert env.step(action).result_output == "[False, False, False, False]"


def test_the_prompt_and_the_tool_offer_inspect():
    schema = SkillForgeAction.tool_schema()["function"]["parameters"]["properties"]
    assert "inspect" in schema["action_type"]["enum"] and "- inspect:" in SkillForgeAction.system_prompt()


@pytest.mark.parametrize(("family", "solves"), [("zs", True), ("beat", True), ("boss", False)])
def test_the_weak_agent_solves_textbook_questions_from_the_observation_alone(env, family, solves):
    env.reset(seed=0, family=family)
    play(env, blindfold(weak))
    assert env.observation.success == solves


def test_the_guesser_finds_a_simple_answer_now_and_then_and_sticks_to_it(env):
    tables = ([{"a": 1.5 * n}, {"a": 7.25}, {"a": 40}] for n in range(16))
    questions = [{"description": "?", "data": rows, "solution": "df.a.sum()"} for rows in tables]
    env.reset(task={"questions": questions})
    right = [seen.result_correct for _, seen in play(env, blindfold(guesser))]
    later = right[right.index(True) :]
    assert sum(later) > len(later) / 2 and not env.observation.success
