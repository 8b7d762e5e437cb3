"""The manoeuvres that a route is made of. P, Q, R and S are factors that it has reached, and K is new."""

from collections.abc import Callable

from truegym.envs.algebra.engine.nodes import Rational
from truegym.envs.algebra.forms.expressions import (
    Bracket,
    Factor,
    Node,
    Term,
    enclose,
    get_terms,
    make_expression,
    make_term,
    multiply,
    open_bracket,
)
from truegym.envs.algebra.forms.rules import COLLECT, COMPLETE, EXPAND, PAD, SPLIT, find_divisor
from truegym.envs.algebra.tasks.builtin.forms.draft import Draft, Misfit, make_unit

Part = Callable[[Draft], None]


def _as_term(node: Node) -> Term:
    assert node.factor
    return make_term(1, {node.factor: 1})


def _get_bracket(term: Term) -> Bracket:
    factor: Factor = next(iter(term.powers), "")
    if not isinstance(factor, Bracket):
        raise Misfit
    return factor


def _add(*terms: Term) -> Term:
    return enclose(inner for term in terms for inner in open_bracket(term))


def _collect(draft: Draft, one: Node, other: Node) -> Node:
    return draft.play(COLLECT, draft.find(one.term), draft.find(other.term))[0]


def _split(draft: Draft, term: Term, factor: Term, other: Node, sign: Rational) -> list[Node]:
    return draft.play(SPLIT if sign > 0 else PAD, draft.find(term, _get_bracket(factor)), other)


def _multiply_out(left: Term, right: Term) -> tuple[Term, ...]:
    pairs = [multiply(one, other) for one in open_bracket(left) for other in open_bracket(right)]
    return make_expression(pairs).terms


def _draw_product(draft: Draft) -> Term:
    if draft.rng.random() < 0.1:
        first = make_unit(draft.rng.choice(draft.letters)).scale(draft.rng.choice((1, -1)))
        return multiply(first, draft.draw_bracket())
    return multiply(draft.draw_bracket(), draft.draw_bracket())


def add_products(draft: Draft, total: int) -> None:
    """Give products of new brackets, until there are `total`."""
    draft.give([_draw_product(draft) for _ in range(total - len(draft.list_products()))])


def take_out_common_factor(draft: Draft) -> None:
    """P Q + P K = P (Q + K)."""
    (p,) = draft.draw_factors(1)
    partner = multiply(_as_term(p), draft.draw_bracket()).scale(draft.rng.choice((1, -1, 2, -2)))
    draft.give([partner])
    _collect(draft, p, Node(partner))


def split_a_product(draft: Draft) -> None:
    """R S = R Q + R (S - Q), which makes the expression longer."""
    q, s = draft.draw_factors(2)
    if q.factor in s.term.powers:
        raise Misfit
    draft.play(draft.rng.choice((SPLIT, PAD)), s, q)


def multiply_out(draft: Draft) -> None:
    """P (a x + b y) = a x P + b y P, whose terms then go separate ways."""
    (q,) = draft.draw_factors(1)
    if len(_get_bracket(_as_term(q)).terms) > 3:
        raise Misfit
    draft.play(EXPAND, q, q)


def share_out(draft: Draft) -> None:
    """P Q + R S + K (Q + S) = (P + K) Q + (R + K) S."""
    q, s = draft.draw_factors(2)
    both = _add(_as_term(q), _as_term(s).scale(draft.rng.choice((1, -1))))
    shared = multiply(draft.draw_bracket(), both)
    draft.give([shared])
    first, second = _split(draft, shared, both, q, shared.coefficient * both.coefficient)
    if s.factor not in second.term.powers:
        raise Misfit
    _collect(draft, q, first)
    _collect(draft, s, second)


def factor_difference_of_squares(draft: Draft) -> None:
    """K^2 - Q^2 = (K + Q)(K - Q)."""
    (q,) = draft.draw_factors(1)
    k, sign = draft.draw_bracket(), draft.rng.choice((1, -1))
    plus, minus = multiply(k, k).scale(sign), multiply(_as_term(q), _as_term(q)).scale(-sign)
    draft.give([plus, minus])
    cross, rest = _split(draft, plus, k, q, sign)
    _collect(draft, rest, _collect(draft, cross, Node(minus)))


def complete_the_square(draft: Draft) -> None:
    """K (K + 2 Q) + P Q = (K + Q)^2 + (P - Q) Q."""
    (q,) = draft.draw_factors(1)
    k = draft.draw_bracket()
    longer = _add(k, _as_term(q).scale(2))
    opened = multiply(k, longer)
    draft.give([opened])
    cross, rest = _split(draft, opened, longer, q, k.coefficient)
    p = next((factor for factor in q.term.powers if factor != q.factor), None)
    square, _ = draft.play(SPLIT, draft.find(q.term, p), q)
    _collect(draft, rest, _collect(draft, cross, square))


def factor_by_grouping(draft: Draft) -> None:
    """a c + a d + b c + b d = (a + b)(c + d)."""
    left, right = open_bracket(draft.draw_bracket(2)), open_bracket(draft.draw_bracket(2))
    rows = [[multiply(one, other) for other in right] for one in left]
    if len({term.body for row in rows for term in row}) < 4:
        raise Misfit
    draft.give(term for row in rows for term in row)
    _collect(draft, *(_collect(draft, Node(first), Node(second)) for first, second in rows))


def factor_by_division(draft: Draft) -> None:
    """Split the terms of K Q, multiplied out, into multiples of Q, as for a quadratic."""
    (q,) = draft.draw_factors(1)
    k, bracket = draft.draw_bracket(2), _get_bracket(_as_term(q))
    draft.give(_multiply_out(k, _as_term(q)))
    multiples = []
    for part in open_bracket(k):
        leading = draft.find(multiply(part, get_terms(bracket)[0]))
        assert find_divisor(leading.term, bracket)
        multiples.append(draft.play(COMPLETE, leading, q)[0])
    _collect(draft, *multiples)


OTHER_PARTS: tuple[Part, ...] = (
    take_out_common_factor,
    split_a_product,
    multiply_out,
    share_out,
    factor_difference_of_squares,
    complete_the_square,
    factor_by_grouping,
    factor_by_division,
)
