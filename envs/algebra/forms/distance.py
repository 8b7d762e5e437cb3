"""How unlike the target an expression looks. Planners follow this; it is no part of the score."""

from truegym.envs.algebra.engine.nodes import Rational
from truegym.envs.algebra.forms.expressions import Expression, Factor, Term, get_terms

_MAX_CACHED = 50_000
# A factor that is not the wanted one costs at least this, and at most 1.
_MIN_FACTOR_GAP = 0.5
# What any term costs that is not the wanted one.
_TERM_GAP = 0.5


class Distance:
    """Each term's gap to the nearest of the target's, and each of the target's to the nearest term."""

    def __init__(self, target: Expression) -> None:
        self._target = target
        self._term_gaps: dict[tuple[str, Rational], list[float]] = {}
        self._factor_gaps: dict[tuple[Factor, Factor], float] = {}

    def __call__(self, expression: Expression) -> float:
        if not self._target.terms or not expression.terms:
            return self._target.size + expression.size
        rows = [self._list_gaps(term) for term in expression.terms]
        return sum(map(min, rows)) + sum(map(min, zip(*rows, strict=True)))

    def _list_gaps(self, term: Term) -> list[float]:
        key = term.body, term.coefficient
        if key not in self._term_gaps:
            if len(self._term_gaps) + len(self._factor_gaps) > _MAX_CACHED:
                self._term_gaps, self._factor_gaps = {}, {}
            self._term_gaps[key] = [self._compare_terms(term, wanted) for wanted in self._target.terms]
        return self._term_gaps[key]

    def _compare_terms(self, term: Term, wanted: Term) -> float:
        if term == wanted:
            return 0
        gap = _TERM_GAP + abs(term.factor_count - wanted.factor_count) / 2
        for goal, power in wanted.powers.items():
            if missing := max(0, power - term.powers.get(goal, 0)):
                gaps = [self._compare_factors(one, goal) for one in term.powers if one not in wanted.powers]
                gap += missing * min(gaps, default=1)
        return gap

    def _compare_factors(self, factor: Factor, goal: Factor) -> float:
        if (factor, goal) not in self._factor_gaps:
            own, wanted = ({term.body: term.coefficient for term in get_terms(one)} for one in (factor, goal))
            # Either bracket may have had a sign taken outside.
            same = max(sum(wanted.get(body) == sign * own[body] for body in own) for sign in (1, -1))
            self._factor_gaps[factor, goal] = 1 - (1 - _MIN_FACTOR_GAP) * same / len(own.keys() | wanted)
        return self._factor_gaps[factor, goal]
