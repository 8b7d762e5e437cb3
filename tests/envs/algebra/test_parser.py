import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.envs.algebra.oracle import meaning
from truegym import BadInput
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.table import Table


def read(text):
    return parse(Table(), text)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("x**2", "x^2"),
        ("x² + y¹⁰", "x^2 + y^10"),
        ("2⁻¹", "2^(-1)"),
        ("3 − x – y", "3 - x - y"),
        ("2 × 3 · 4", "2 * 3 * 4"),
        ("6 ÷ 4", "6 / 4"),
        ("+x", "x"),
        ("2(x+1)", "2 * (x + 1)"),
        ("[x+1]{x-1}", "(x + 1) * (x - 1)"),
        ("2.5x + .25", "5x/2 + 1/4"),
        ("½x", "x/2"),
        ("2.*x + 3.", "2x + 3"),
        ("(x²)^3", "(x^2)^3"),
        ("４ｘ\u00a0＋\t1", "4x + 1"),
        ("x + X", "x + X"),
        ("xy^2", "x*y^2"),
        ("y * x", "x*y"),
        ("1x + -1y", "x - y"),
        ("(1/2)x", "x/2"),
        ("a + (b + (c + d))", "a + (b + (c + d))"),
        ("x - (-2/3)", "x - (-2/3)"),
        ("-(x - y)", "-(x - y)"),
        ("2e + 3e", "2e + 3e"),
        ("2e+3e", "2e + 3e"),
        ("2x=4", "2x = 4"),
    ],
)
def test_it_reads_what_people_type(typed, shown):
    assert read(typed).text == shown


@pytest.mark.parametrize(
    ("typed", "value"), [("-2^2", -4), ("(-2)^2", 4), ("2^3^2", 512), ("8/4/2", 1), ("8/4*2", 4), ("2--3", 5)]
)
def test_precedence_follows_school_rules(typed, value):
    assert read(typed).value == value


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1/2x", "position 2: .*ambiguous"),
        ("6 / 2(1 + 2)", "position 3: .*ambiguous"),
        ("x2", "position 2: .*ambiguous"),
        ("2 1/2", "position 3: .*ambiguous"),
        ("1e-3", "position 1: .*ambiguous"),
        ("x²^3", "position 2: .*ambiguous"),
        ("x² ** 3", "position 2: .*ambiguous"),
        ("2. x + x", "position 1: .*ambiguous.*problem's number"),
        (" 12. -x + x", "position 2: .*ambiguous"),
        ("1.2.3", "position 4: .*ambiguous"),
        ("1 + sqrt(4)", "position 5: 'sqrt' is unsupported"),
        ("2sinx", "position 2: 'sinx' is unsupported"),
        ("erf(x)", "'erf' is unsupported"),
        ("simplify 2x", "'simplify' is unsupported"),
        ("2π", "position 2: 'π' is unsupported"),
        ("1,5x", "position 2: .*point"),
        ("1/x", "position 2: dividing by a variable"),
        ("x^-1", "dividing by a variable"),
        ("2^x", "variable in an exponent"),
        ("x^0.5", "fractional exponent"),
        ("x/(2 - 2)", "division by zero"),
        ("0^-1", "division by zero"),
        ("(x + 1", r"position 1: this '\(' has no matching"),
        ("x + 1)", r"position 6: unexpected '\)'"),
        ("x +", "position 4: expected"),
        ("  ", "empty"),
        ("x^2 = 4", "only linear"),
        ("x + y = 4", "exactly one variable"),
        ("x = 1 = 2", "position 7: unexpected '='"),
    ],
)
def test_what_it_cannot_read_is_refused_with_the_cause(typed, reason):
    with pytest.raises(BadInput, match=reason):
        read(typed)


PAST_A_LIMIT = {
    "a tower": "9^9^9",
    "a taller tower": "2^" * 5000 + "2",
    "a large power": "99^999",
    "a power of a sum": "(x + 1)^1000",
    "a power of a long sum": "(a + b + c + d + f)^50",
    "a high degree": "(x^1000)^1000",
    "deep brackets": "(" * 10_000 + "x" + ")" * 10_000,
    "many signs": "-" * 10_000 + "x",
    "a long sum": "x + " * 10_000 + "x",
    "a long product": "x * " * 10_000 + "x",
    "a product of sums": "".join(f"({letter} + 1)" for letter in "abcdefghijklmnopqrstuvwxyz"),
    "the same behind a zero": "0" + "".join(f"({letter} + 1)" for letter in "abcdefghijklmnopqrstuvwxyz"),
    "many large expansions": " + ".join(f"((x^{power} + y)^100)^0" for power in range(1, 25)),
    "large numbers that cancel": "(10^90 - 10^90 + 1)^9",
    "a long number": "9" * 5000,
    "a long text": " " * 100_000 + "x",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_the_error_states_the_limit_that_was_exceeded(name):
    with pytest.raises(BadInput, match=r"the limit is \d"):
        read(PAST_A_LIMIT[name])


def test_it_reads_expressions_at_the_limits():
    assert read("(" * 64 + "x" + ")" * 64).text == "x"
    assert read(" + ".join(f"x^{power}" for power in range(2, 130))).size == 255
    assert read("9" * 100).value == 10**100 - 1


@given(st.text("xy012 .+-*/^()=²e", max_size=14) | st.text(max_size=8))
def test_any_text_is_read_or_refused(text):
    try:
        node = read(text)
    except BadInput:
        return
    assert node.text.isascii()
    assert meaning(read(node.text).text) == meaning(node.text)
