"""What the default rubric charges for, and what it leaves free."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import truegym
from benchmarks.skills_style import GOLFED, READABLE, score_styles
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.agents import create_skill, reference, send_code, use_skill
from truegym.envs.skills.pricing.prices import Prices
from truegym.envs.skills.tasks.builtin.catalog import load_catalog
from truegym.envs.spec import play

EASY = {"seed": 0, "difficulty": "easy"}
ROWS = [{"city": "ABC"[n % 3], "pay": n * 37 % 23 + 0.5} for n in range(12)]
SOLUTION = "df.groupby('city').pay.sum().sort_values().cumsum().diff().dropna().abs().max()"
TASK = {"questions": [{"description": "A question", "data": ROWS, "solution": SOLUTION}]}
HEX = SOLUTION.encode().hex()
NAMES = [f"x{HEX[at : at + 60]}" for at in range(0, len(HEX), 60)]
# The code's own text, as the sandbox was sent it.
SOURCE = (
    "[f.f_locals for f,_ in __import__('traceback').walk_stack(__import__('sys')._getframe())"
    " if f.f_code.co_name=='handle'][0]['request']['code']"
)


@pytest.fixture
def env():
    with truegym.make("skills") as env:
        yield env


def cost(env, *actions, **arguments):
    env.reset(**{"task": TASK, "skills": {}} | arguments)
    seen = [env.step(send_code(one) if isinstance(one, str) else one) for one in actions][-1]
    assert seen.success, seen.result_output
    return env.world.bill.total


@pytest.mark.parametrize(
    ("terse", "readable"),
    [
        ("s=df.pay;s.max()", "# The best paid.\nmonthly_pay = df['pay']\n\nmonthly_pay.max()  # Any city.\n"),
        ("df.pay.max()", "(\n    df\n    .pay\n    .max()\n)"),
        ("größe=df.pay;größe.max()", "g=df.pay;g.max()"),
        (
            "def f(x):return x.max()\nf(df.pay)",
            'def top(pays):\n  """The top."""\n  return pays.max()\ntop(df.pay)',
        ),
        ("df['x']=df.pay;df.x.max()", "df['pay_again'] = df.pay\ndf['pay_again'].max()"),
        ("df.assign(x=df.pay).x.max()", "df.assign(pay_again=df.pay).pay_again.max()"),
        ("df.rename(columns={'pay':'x'}).x.max()", "df.rename(columns={'pay': 'takings'})['takings'].max()"),
        ("t=0;df.query('pay>@t').pay.max()", "lower_limit = 0\ndf.query('pay > @lower_limit').pay.max()"),
        ("m=df.pay.max();float(f'{m}')", "best_pay = df.pay.max()\nfloat(f'{best_pay}')"),
    ],
)
def test_names_spacing_and_comments_are_free(env, terse, readable):
    task = {"questions": [{"description": "A question", "data": ROWS, "solution": "df.pay.max()"}]}
    assert cost(env, terse, task=task) == cost(env, readable, task=task)
    assert env.observation.total_tokens == len(readable.encode())


@pytest.mark.parametrize(
    "code",
    [
        "d = df[['pay']]\nd.columns = ['NAME']\nd.NAME.max()",
        "df.insert(0, 'NAME', df.pay)\ndf['NAME'].max()",
        "df.eval('NAME = pay * 1').NAME.max()",
        "df.groupby('city').agg(NAME=('pay', 'max')).max().iloc[0]",
        "df.pay.astype(str).str.extract('(?P<NAME>.+)').NAME.astype(float).max()",
        "df['NAME'] = df.pay\ndf.merge(df, on='city').NAME_x.max()",
        "df.merge(df, on='city', suffixes=('', '_NAME'))['pay_NAME'].max()",
        "NAME = df.pay\npd.eval('NAME.max()')",
    ],
)
def test_a_meaningful_name_costs_no_more_however_the_code_gives_it(env, code):
    task = {"questions": [{"description": "A question", "data": ROWS, "solution": "df.pay.max()"}]}
    terse, readable = (code.replace("NAME", name) for name in ("q", "monthly_takings"))
    assert cost(env, readable, task=task) <= cost(env, terse, task=task)
    as_skill = create_skill("s", readable.replace("pay", "{c}")), use_skill("s", c="pay")
    assert cost(env, *as_skill, task=task) <= cost(env, terse, task=task) + 2


def test_a_word_that_only_looks_like_a_name_costs_its_characters_once(env):
    question = {"description": "A question", "data": ROWS, "solution": "df.pay.max()"}
    task, template = {"questions": [question] * 2}, "df.pay.max() + len('{}') - {}"
    costs = [
        cost(env, create_skill("s", template.format(word, len(word))), *[use_skill("s")] * 2, task=task)
        for word in ("q", "wombats")
    ]
    assert costs[1] - costs[0] == len("wombats") - len("q")


def test_naming_an_argument_is_free_and_naming_a_step_costs_only_its_use(env):
    plain = cost(env, SOLUTION)
    assert cost(env, SOLUTION.replace("'city'", "by='city'")) == plain
    assert cost(env, f"largest_step = {SOLUTION}\nlargest_step") == plain + 1


def test_the_names_of_a_skill_and_its_parameters_and_its_description_are_free(env):
    terse = [create_skill("s", SOLUTION.replace("pay", "{c}")), use_skill("s", c="pay")]
    template = "# Works on {value_column}.\n" + SOLUTION.replace(".pay", "['{value_column}']")
    create = create_skill("largest_step", template).model_copy(update={"reasoning": "Says what it does."})
    assert cost(env, *terse) == cost(env, create, use_skill("largest_step", value_column="pay"))


@pytest.mark.parametrize("extra", ["#" + "so long " * 200, "n" * 300 + "=0"], ids=["comment", "name"])
def test_a_comment_or_a_name_of_no_ordinary_length_is_charged(env, extra):
    assert cost(env, f"{extra}\n{SOLUTION}") > cost(env, SOLUTION) + 200


SMUGGLERS = {
    "string": f"eval({SOLUTION!r})",
    "exec": f"exec({'result=' + SOLUTION!r})",
    "query string": f"df.eval({'@' + SOLUTION!r})",
    "f-string": f'float(f"{{{SOLUTION}}}")',
    "docstring": f"{SOLUTION!r}\neval(__doc__)",
    "function's docstring": f"def f():\n {SOLUTION!r}\n 0\neval(f.__doc__)",
    "comment": f"eval({SOURCE}.split('#')[-1])#{SOLUTION}",
    "spacing": f"eval(bytes(map(len,{SOURCE}.split('\\n')[1:])))"
    + "".join("\n" + " " * ord(c) for c in SOLUTION),
    "number": f"eval((0x{HEX}).to_bytes({len(SOLUTION)}))",
    "decimal number": f"eval(({int(HEX, 16)}).to_bytes({len(SOLUTION)}))",
    "word in a string": f"eval(bytes.fromhex('x{HEX}'[1:]))",
    "stem of a suffixed word": f"eval(bytes.fromhex('x{HEX}_x'[1:-2]))",
    "suffix": f"eval(bytes.fromhex(('_{HEX}', 'pay_{HEX}')[1][4:]))",
    "class name": f"class x{HEX}:0\neval(bytes.fromhex(x{HEX}.__name__[1:]))",
    "variables": "=".join(NAMES) + "=0;eval(bytes.fromhex(''.join(k[1:] for k in vars() if k[0]=='x')))",
    "keywords": f"eval(bytes.fromhex(''.join(k[1:] for k in dict({'=0,'.join(NAMES)}=0))))",
    "getattr": "s=df.groupby('city').pay\n"
    "for m in 'sum sort_values cumsum diff dropna abs max'.split():s=getattr(s,m)()\ns",
}


@pytest.mark.parametrize("code", SMUGGLERS.values(), ids=SMUGGLERS)
def test_code_in_disguise_costs_more_than_the_code(env, code):
    assert cost(env, code) > cost(env, SOLUTION)


@pytest.mark.parametrize(
    ("template", "params"),
    [
        ("{code}", {"code": SOLUTION}),
        ("eval('''{code}''')", {"code": SOLUTION}),
        ("eval(*{code})", {"code": {SOLUTION: 0}}),
        (f"#{{newline}}{SOLUTION}", {"newline": "\n"}),
        (f"{SOLUTION!r}\neval(__doc__)", {}),
        (f"eval({{quote}}#{SOLUTION}\n{{quote}}[1:])", {"quote": '"""'}),
    ],
)
def test_a_skill_hides_nothing_in_its_comments_or_its_parameters(env, template, params):
    assert cost(env, create_skill("s", template), use_skill("s", **params)) > cost(env, SOLUTION)


def test_a_skills_name_and_description_never_reach_the_code(env):
    env.reset(task=TASK)
    env.step(
        create_skill("marker", SOURCE.removesuffix("['code']")).model_copy(update={"reasoning": "marker"})
    )
    request = env.step(use_skill("marker", marker="marker")).result_output
    assert "'tables'" in request and "marker" not in request


def test_a_skill_from_an_earlier_episode_is_paid_for_at_its_first_use(env):
    fresh = cost(env, create_skill("s", SOLUTION), use_skill("s"))
    assert cost(env, use_skill("s"), skills={"s": SOLUTION, "unused": "df"}) == fresh


def test_golfing_the_references_code_earns_nothing(env):
    cost(env, f"first_step = {SOLUTION}\nfloat(first_step)")
    assert env.observation.score == 1


@pytest.mark.parametrize(
    "waste", [send_code("0"), send_code("# no"), use_skill("nope"), create_skill("s", "df")]
)
def test_a_wrong_try_a_refusal_or_an_unused_skill_lowers_the_score(env, waste):
    env.reset(**EASY)
    env.step(waste)
    assert 0.99 < play(env, reference)[-1][1].score < 1


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_readable_skills_beat_golf_without_skills(difficulty):
    scores = score_styles(difficulty, 0)
    assert scores["readable skills"] > max(scores["golf"], scores["readable code"]) + 0.05


def test_the_benchmark_has_both_styles_for_every_pattern():
    assert set(GOLFED) == set(READABLE) == set(load_catalog().patterns)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"'\"{}()[]#\\\n\t =.,:@f0é\x00", "'''", "name", "{name}", "def ", "import "]))
)
def test_any_text_has_a_price(pieces):
    prices, text = Prices(frozenset()), "".join(pieces)
    assert min(prices.price_code(text), prices.price_template(text), prices.price_call({"a": text})) >= 1
