"""The nine families of problems. Each writes a problem's text at a level from 0 (easy) to 3 (expert)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from truegym.core.tasks.source import Family

EASY, NORMAL, HARD, EXPERT = range(4)
# This leaves out letters that look like digits, and those that other tools read as constants.
_LETTERS = "abcdfghkmnpqrstuvwxyz"


@dataclass(frozen=True, kw_only=True)
class AlgebraFamily(Family):
    write: Callable[[Random, int], str]
    # An episode's step limit, as a multiple of par.
    steps_per_par: int = 4


def _draw_monomials(rng: Random, count: int, level: int) -> list[str]:
    """Draw distinct monomials. The higher the level, the more they look alike."""
    letters = rng.sample(_LETTERS, min(len(_LETTERS), count if level < HARD else count // 2 + 2))
    found: dict[str, None] = {}
    while len(found) < count:
        chosen = sorted(rng.sample(letters, 2 if level == EXPERT and rng.random() < 0.5 else 1))
        powers = [f"^{rng.randint(2, 4)}" if rng.random() < 0.2 + 0.15 * level else "" for _ in chosen]
        found["*".join(letter + power for letter, power in zip(chosen, powers, strict=True))] = None
    return list(found)


def _write_term(rng: Random, monomial: str, minus_chance: float = 0.0) -> str:
    sign = "-" if rng.random() < minus_chance else ""
    return f"{sign}{rng.randint(1, 12)}{monomial}"


def _write_sum(rng: Random, monomials: Sequence[str], level: int) -> str:
    """A sum with random coefficients. Above `easy`, some of its terms are subtracted."""
    return " + ".join(_write_term(rng, monomial, 0.0 if level == EASY else 0.3) for monomial in monomials)


def _write_bracketed_sum(rng: Random, monomials: Sequence[str], level: int) -> str:
    """A sum, often with brackets around a run of its terms."""
    if level == EASY or len(monomials) < 4 or rng.random() < 0.5:
        return _write_sum(rng, monomials, level)
    start = rng.randint(1, len(monomials) - 2)
    end = rng.randint(start + 2, len(monomials))
    runs = monomials[:start], monomials[start:end], monomials[end:]
    before, inside, after = (_write_sum(rng, run, level) for run in runs)
    return f"{before} + ({inside}) + {after}".removesuffix(" + ")


def _draw_scattered(rng: Random, level: int, repeats: Sequence[int], others: int) -> list[str]:
    """Shuffled monomials: one for each count in `repeats`, that many times, and `others` single ones."""
    monomials = _draw_monomials(rng, len(repeats) + others, level)
    monomials += [monomials[index] for index, count in enumerate(repeats) for _ in range(count - 1)]
    rng.shuffle(monomials)
    return monomials


def _draw_pair_apart(rng: Random, level: int, between: int, outside: int) -> list[str]:
    """Monomials with one like pair, which has `between` others inside it and `outside` around it."""
    like, *others = _draw_monomials(rng, 1 + between + outside, level)
    start = rng.randint(0, outside)
    return [*others[:start], like, *others[start : start + between], like, *others[start + between :]]


def _draw_count(rng: Random, level: int, *range_by_level: tuple[int, int]) -> int:
    return rng.randint(*range_by_level[level])


def _write_poly(rng: Random, level: int) -> str:
    if level == EXPERT:
        return _write_nested_poly(rng)
    groups = _draw_count(rng, level, (1, 1), (2, 3), (4, 5))
    repeats = [rng.choice((2, 2, 3)) if level else 2 for _ in range(groups)]
    others = _draw_count(rng, level, (1, 2), (1, 2), (2, 4))
    return _write_bracketed_sum(rng, _draw_scattered(rng, level, repeats, others), level)


def _write_nested_poly(rng: Random) -> str:
    x, y = sorted(rng.sample(_LETTERS, 2))

    def write_sum(count: int, *monomials: str) -> str:
        return _write_sum(rng, rng.sample(monomials or ("", x, y, f"{x}^2", f"{x}*{y}"), count), EXPERT)

    shapes: list[Callable[[], str]] = [
        lambda: f"{rng.randint(2, 6)}({write_sum(3)})",
        lambda: f"({write_sum(2, '', x, y)})({write_sum(2, '', x, y)})",
        lambda: f"({write_sum(2, '', x)})^2",
        lambda: f"({write_sum(2)}) / {rng.choice((2, 3, 4, 6))}",
        lambda: f"({write_sum(1)} - ({write_sum(2)}))",
        lambda: f"{_write_term(rng, x)}({write_sum(2, '', x, y)})",
    ]
    return "".join(rng.choice((" + ", " - ")) + shape() for shape in rng.sample(shapes, 4))


def _write_blockers(rng: Random, level: int) -> str:
    between = _draw_count(rng, level, (1, 2), (3, 5), (6, 9), (10, 12))
    if level < EXPERT:
        return _write_sum(rng, _draw_pair_apart(rng, level, between, rng.randint(0, 2)), level)
    # Three pairs that cross, so that each blocks the others.
    monomials = _draw_monomials(rng, 3 + between, level)
    likes, blockers = monomials[:3], monomials[3:]
    return _write_bracketed_sum(rng, [*likes, *blockers, *rng.sample(likes, 3)], level)


def _write_combine(rng: Random, level: int) -> str:
    monomials = _draw_monomials(rng, _draw_count(rng, level, (4, 8), (9, 15), (16, 22), (28, 36)), level)
    for index in sorted(rng.sample(range(len(monomials)), 6 if level == EXPERT else 1), reverse=True):
        monomials.insert(index, monomials[index])
    return _write_sum(rng, monomials, level)


def _write_complex(rng: Random, level: int) -> str:
    letters = rng.sample(_LETTERS, 2 + level)

    def write_factor() -> str:
        power = rng.choice(("", "", "^2", "^3", "^4"))
        return f"({_write_term(rng, rng.choice(letters) + power, 0.15 * level)})"

    shapes: list[Callable[[], str]] = [
        write_factor,
        lambda: f"({write_factor()} * {write_factor()})",
        lambda: f"{write_factor()}^{rng.randint(2, 3)}",
        lambda: f"({write_factor()} / {rng.randint(2, 12)})",
        lambda: f"(-({write_factor()} * {write_factor()})^2)",
    ]
    shapes = shapes[: (1, 2, 3, 5)[level]]
    count = _draw_count(rng, level, (2, 4), (4, 5), (6, 8), (10, 12))
    return " * ".join(rng.choice(shapes)() for _ in range(count))


def _write_binomial(rng: Random, level: int) -> str:
    x, y = sorted(rng.sample(_LETTERS, 2))

    def write_factor(*monomials: str) -> str:
        return f"({_write_sum(rng, rng.sample(monomials, len(monomials)), level)})"

    shapes: list[list[Callable[[], str]]] = [
        [lambda: _write_term(rng, rng.choice((x, y, f"{x}^2"))) + write_factor(x, rng.choice(("", y)))],
        [lambda: write_factor(x, "") + write_factor(rng.choice((x, x, y)), "")],
        [
            lambda: write_factor(x, "") + write_factor(f"{x}^2", x, ""),
            lambda: write_factor(x, y) + write_factor(x, y, ""),
        ],
        [
            lambda: write_factor(x, y) + write_factor(x, y) + write_factor(x, y),
            lambda: f"{write_factor(x, '')}^3 - {write_factor(x, '')}{write_factor(x, '')}",
            lambda: write_factor(f"{x}^2", x, "") + write_factor(f"{x}^2", x, ""),
        ],
    ]
    return rng.choice(shapes[level])()


def _write_commute(rng: Random, level: int) -> str:
    between = _draw_count(rng, level, (1, 2), (3, 4), (5, 10), (16, 24))
    outside = _draw_count(rng, level, (1, 4), (3, 6), (3, 8), (8, 14))
    return _write_bracketed_sum(rng, _draw_pair_apart(rng, level, between, outside), level)


def _write_grouping(rng: Random, level: int) -> str:
    pairs = _draw_count(rng, level, (1, 1), (2, 2), (3, 4), (6, 7))
    others = _draw_count(rng, level, (2, 4), (3, 5), (5, 7), (6, 9))
    return _write_bracketed_sum(rng, _draw_scattered(rng, level, [2] * pairs, others), level)


def _write_haystack(rng: Random, level: int) -> str:
    others = _draw_count(rng, level, (3, 6), (8, 12), (16, 24), (40, 56))
    while True:
        monomials = _draw_scattered(rng, level, [2], others)
        # If the like terms were neighbours, the only `factor` in the list of moves would give them away.
        if all(one != other for one, other in pairwise(monomials)):
            return _write_sum(rng, monomials, level)


def _write_equation(rng: Random, level: int) -> str:
    x = rng.choice(_LETTERS)

    def write_linear() -> str:
        return _write_sum(rng, rng.sample((x, ""), 2), level)

    def write_scaled() -> str:
        return f"{rng.randint(2, 9)}({write_linear()})"

    def write_divided() -> str:
        return f"({write_linear()}) / {rng.randint(2, 6)}"

    if level == EASY:
        coefficient, constant = rng.randint(2, 12), rng.randint(1, 30)
        return f"{coefficient}{x} + {constant} = {coefficient * rng.randint(1, 12) + constant}"
    if level == NORMAL:
        return f"{write_linear()} = {write_linear()}"
    if level == HARD:
        return f"{write_scaled()} - ({write_linear()}) = {write_scaled()}"
    left = f"{write_divided()} - {rng.randint(2, 5)}({write_scaled()} - ({write_linear()}))"
    return f"{left} = {write_scaled()} - {write_divided()}"


_FAMILIES = (
    AlgebraFamily("poly", write=_write_poly),
    AlgebraFamily("blockers", write=_write_blockers),
    AlgebraFamily("combine", write=_write_combine, steps_per_par=2),
    AlgebraFamily("complex", write=_write_complex, steps_per_par=2),
    AlgebraFamily("binomial", write=_write_binomial, steps_per_par=3),
    AlgebraFamily("commute", write=_write_commute),
    AlgebraFamily("grouping", write=_write_grouping),
    AlgebraFamily("haystack", write=_write_haystack, steps_per_par=2),
    AlgebraFamily("equation", write=_write_equation, steps_per_par=3),
)
FAMILIES = {family.name: family for family in _FAMILIES}
