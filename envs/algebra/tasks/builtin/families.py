"""The nine families of problems. Each writes one at a level from 0 (easy) to 3 (expert)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.grading import goals

EASY, NORMAL, HARD, EXPERT = range(4)
# No letter that looks like a digit, or that other tools read as a constant.
_LETTERS = "abcdfghkmnpqrstuvwxyz"


@dataclass(frozen=True)
class Family:
    write: Callable[[Random, int], str]
    goal: Callable[[Node], goals.Goal] = goals.simplify
    # An episode's steps, as a multiple of par.
    slack: int = 4


def _monomials(random: Random, count: int, level: int) -> list[str]:
    """Distinct ones. The higher the level, the more they look alike."""
    letters = random.sample(_LETTERS, min(len(_LETTERS), count if level < HARD else count // 2 + 2))
    found: dict[str, None] = {}
    while len(found) < count:
        chosen = sorted(random.sample(letters, 2 if level == EXPERT and random.random() < 0.5 else 1))
        powers = [f"^{random.randint(2, 4)}" if random.random() < 0.2 + 0.15 * level else "" for _ in chosen]
        found["*".join(letter + power for letter, power in zip(chosen, powers, strict=True))] = None
    return list(found)


def _term(random: Random, monomial: str, minus: float = 0.0) -> str:
    sign = "-" if random.random() < minus else ""
    return f"{sign}{random.randint(1, 12)}{monomial}"


def _sum(random: Random, monomials: Sequence[str], level: int) -> str:
    """Terms with random coefficients, from `normal` up some of them subtracted."""
    return " + ".join(_term(random, monomial, 0.0 if level == EASY else 0.3) for monomial in monomials)


def _bracketed(random: Random, monomials: Sequence[str], level: int) -> str:
    """A sum, often with brackets around a run of its terms."""
    if level == EASY or len(monomials) < 4 or random.random() < 0.5:
        return _sum(random, monomials, level)
    start = random.randint(1, len(monomials) - 2)
    end = random.randint(start + 2, len(monomials))
    before, inside, after = (_sum(random, run, level) for run in _cut(monomials, start, end))
    return f"{before} + ({inside}) + {after}".removesuffix(" + ")


def _cut(items: Sequence[str], start: int, end: int) -> list[Sequence[str]]:
    return [items[:start], items[start:end], items[end:]]


def _scattered(random: Random, level: int, repeats: Sequence[int], others: int) -> list[str]:
    monomials = _monomials(random, len(repeats) + others, level)
    monomials += [
        monomial for monomial, count in zip(monomials, repeats, strict=False) for _ in range(count - 1)
    ]
    random.shuffle(monomials)
    return monomials


def _pair_apart(random: Random, level: int, between: int, outside: int) -> list[str]:
    like, *others = _monomials(random, 1 + between + outside, level)
    start = random.randint(0, outside)
    before, inside, after = _cut(others, start, start + between)
    return [*before, like, *inside, like, *after]


def _between(random: Random, level: int, *ranges: tuple[int, int]) -> int:
    return random.randint(*ranges[level])


def _poly(random: Random, level: int) -> str:
    if level == EXPERT:
        return _nested_polynomial(random)
    repeats = [
        random.choice((2, 2, 3)) if level else 2
        for _ in range(_between(random, level, (1, 1), (2, 3), (4, 5)))
    ]
    return _bracketed(
        random, _scattered(random, level, repeats, _between(random, level, (1, 2), (1, 2), (2, 4))), level
    )


def _nested_polynomial(random: Random) -> str:
    x, y = sorted(random.sample(_LETTERS, 2))

    def some(count: int, *monomials: str) -> str:
        return _sum(random, random.sample(monomials or ("", x, y, f"{x}^2", f"{x}*{y}"), count), EXPERT)

    shapes: list[Callable[[], str]] = [
        lambda: f"{random.randint(2, 6)}({some(3)})",
        lambda: f"({some(2, '', x, y)})({some(2, '', x, y)})",
        lambda: f"({some(2, '', x)})^2",
        lambda: f"({some(2)}) / {random.choice((2, 3, 4, 6))}",
        lambda: f"({some(1)} - ({some(2)}))",
        lambda: f"{_term(random, x)}({some(2, '', x, y)})",
    ]
    return "".join(random.choice((" + ", " - ")) + shape() for shape in random.sample(shapes, 4))


def _blockers(random: Random, level: int) -> str:
    between = _between(random, level, (1, 2), (3, 5), (6, 9), (10, 12))
    if level < EXPERT:
        return _sum(random, _pair_apart(random, level, between, random.randint(0, 2)), level)
    # Three pairs that cross, so that each blocks the others.
    monomials = _monomials(random, 3 + between, level)
    likes, wall = monomials[:3], monomials[3:]
    return _bracketed(random, [*likes, *wall, *random.sample(likes, 3)], level)


def _combine(random: Random, level: int) -> str:
    monomials = _monomials(random, _between(random, level, (4, 8), (9, 15), (16, 22), (28, 36)), level)
    for index in sorted(random.sample(range(len(monomials)), 6 if level == EXPERT else 1), reverse=True):
        monomials.insert(index, monomials[index])
    return _sum(random, monomials, level)


def _complex(random: Random, level: int) -> str:
    letters = random.sample(_LETTERS, 2 + level)

    def factor() -> str:
        power = random.choice(("", "", "^2", "^3", "^4"))
        return f"({_term(random, random.choice(letters) + power, 0.15 * level)})"

    shapes: list[Callable[[], str]] = [
        factor,
        lambda: f"({factor()} * {factor()})",
        lambda: f"{factor()}^{random.randint(2, 3)}",
        lambda: f"({factor()} / {random.randint(2, 12)})",
        lambda: f"(-({factor()} * {factor()})^2)",
    ]
    shapes = shapes[: (1, 2, 3, 5)[level]]
    count = _between(random, level, (2, 4), (4, 5), (6, 8), (10, 12))
    return " * ".join(random.choice(shapes)() for _ in range(count))


def _binomial(random: Random, level: int) -> str:
    x, y = sorted(random.sample(_LETTERS, 2))

    def factor(*monomials: str) -> str:
        return f"({_sum(random, random.sample(monomials, len(monomials)), level)})"

    shapes: list[list[Callable[[], str]]] = [
        [lambda: _term(random, random.choice((x, y, f"{x}^2"))) + factor(x, random.choice(("", y)))],
        [lambda: factor(x, "") + factor(random.choice((x, x, y)), "")],
        [lambda: factor(x, "") + factor(f"{x}^2", x, ""), lambda: factor(x, y) + factor(x, y, "")],
        [
            lambda: factor(x, y) + factor(x, y) + factor(x, y),
            lambda: f"{factor(x, '')}^3 - {factor(x, '')}{factor(x, '')}",
            lambda: factor(f"{x}^2", x, "") + factor(f"{x}^2", x, ""),
        ],
    ]
    return random.choice(shapes[level])()


def _commute(random: Random, level: int) -> str:
    between = _between(random, level, (1, 2), (3, 4), (5, 10), (16, 24))
    outside = _between(random, level, (1, 4), (3, 6), (3, 8), (8, 14))
    return _bracketed(random, _pair_apart(random, level, between, outside), level)


def _grouping(random: Random, level: int) -> str:
    pairs = _between(random, level, (1, 1), (2, 2), (3, 4), (6, 7))
    others = _between(random, level, (2, 4), (3, 5), (5, 7), (6, 9))
    return _bracketed(random, _scattered(random, level, [2] * pairs, others), level)


def _haystack(random: Random, level: int) -> str:
    others = _between(random, level, (3, 6), (8, 12), (16, 24), (40, 56))
    while True:
        monomials = _scattered(random, level, [2], others)
        # Neighbours would be given away by the one `factor` among the moves.
        if all(one != other for one, other in pairwise(monomials)):
            return _sum(random, monomials, level)


def _equation(random: Random, level: int) -> str:
    x = random.choice(_LETTERS)

    def linear() -> str:
        return _sum(random, random.sample((x, ""), 2), level)

    def scaled() -> str:
        return f"{random.randint(2, 9)}({linear()})"

    def divided() -> str:
        return f"({linear()}) / {random.randint(2, 6)}"

    if level == EASY:
        coefficient, constant = random.randint(2, 12), random.randint(1, 30)
        return f"{coefficient}{x} + {constant} = {coefficient * random.randint(1, 12) + constant}"
    if level == NORMAL:
        return f"{linear()} = {linear()}"
    if level == HARD:
        return f"{scaled()} - ({linear()}) = {scaled()}"
    return f"{divided()} - {random.randint(2, 5)}({scaled()} - ({linear()})) = {scaled()} - {divided()}"


FAMILIES = {
    "poly": Family(_poly),
    "blockers": Family(_blockers),
    "combine": Family(_combine, slack=2),
    "complex": Family(_complex, slack=2),
    "binomial": Family(_binomial, slack=3),
    "commute": Family(_commute, goals.bring_together),
    "grouping": Family(_grouping, goals.group),
    "haystack": Family(_haystack, goals.find_like_terms, slack=2),
    "equation": Family(_equation, goals.solve_equation, slack=3),
}
DEFAULT_FAMILY = "poly"


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise BadInput(f"family: {name!r:.40} is not one of {', '.join(FAMILIES)}")
    return FAMILIES[name]
