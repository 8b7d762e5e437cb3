"""Sums and equations. A sum is flat, so that a rule reaches two neighbours however they are bracketed."""

from truegym.envs.algebra.engine.monomials import CONSTANT
from truegym.envs.algebra.engine.nodes import (
    COMBINING,
    GATHERING,
    TIDYING,
    Binary,
    Chain,
    Negation,
    Node,
    Term,
    exact,
    is_number,
)
from truegym.envs.algebra.engine.rules import (
    ASSOCIATE,
    COMMUTE,
    FACTOR,
    FOLD,
    IDENTITY,
    ISOLATE,
    NEGATE,
    RESTATE,
    RULE_COUNT,
    SUBTRACT,
)

# The terms that each pair of brackets holds, as slice bounds. None opens a sum, and no two open together.
Brackets = tuple[tuple[int, int], ...]

# Taking a term across an equation and combining it there; dividing by the coefficient.
_TRANSPOSING = 4
_ISOLATING = 2


def sum_text(terms: tuple[Node, ...], brackets: Brackets) -> str:
    parts = [term.tail for term in terms]
    parts[0] = terms[0].text
    for start, _ in brackets:
        parts[start] = f" + ({terms[start].text}"
    for _, end in brackets:
        parts[end - 1] += ")"
    return "".join(parts)


class Sum(Chain):
    """Two or more terms, none of them a sum. A subtracted term is a negative one."""

    __slots__ = ("brackets", "gap", "narrowest", "repeated", "starts")

    def __init__(self, text: str, terms: tuple[Node, ...], brackets: Brackets) -> None:
        # Nearly every move builds a sum, so all that it carries is found in one pass.
        moves: list[int] = []
        starts = []
        latest: dict[int, int] = {}
        at = keys = repeated = likes = gap = growth = before = 0
        work: float = len(brackets)
        narrowest, unexpanded = len(terms), False
        for index, term in enumerate(terms):
            own = term.keys
            if index:
                if own != before and own and before:
                    moves.append(at * RULE_COUNT + COMMUTE)
                else:
                    for rule in _rules_between(terms[index - 1], term):
                        moves.append(at * RULE_COUNT + rule)
                at += 1
            starts.append(at)
            if own and type(term) is Term:
                at += 1
            else:
                first, offset = len(moves), at * RULE_COUNT
                for move in term.moves:
                    moves.append(offset + move)
                if index and type(term) is Negation and term.moves[0] == NEGATE:
                    moves[first] = offset + RESTATE
                at += term.size
                work += term.work if own else term.work + TIDYING
                growth = term.growth if term.growth > growth else growth
                unexpanded = unexpanded or own.bit_count() > 1
            if own & keys:
                repeated |= own & keys
                likes += (own & keys).bit_count()
                if own in latest:
                    between = index - latest[own] - 1
                    gap += between
                    narrowest = between if between < narrowest else narrowest
                    # Numbers are folded with no factoring first.
                    work -= own == CONSTANT
            keys |= own
            latest[own] = index
            before = own
        if likes:
            # Grows with the gap but never to the ceiling, which is charged while the order is still unknown.
            ceiling = GATHERING * likes
            work += COMBINING * likes + (ceiling if unexpanded else ceiling * gap / (ceiling + gap))
        if brackets:
            for start, _ in brackets:
                moves.append((starts[start] - 1) * RULE_COUNT + ASSOCIATE)
            moves.sort()
        # A sum is never a term of a sum, so it needs no `tail`.
        self.text, self.features = text, None
        self.terms, self.brackets, self.moves = terms, brackets, moves
        # The number of each term's first node.
        self.starts = starts
        # The monomials that several terms have.
        self.repeated = repeated
        # How many others stand between a term and its next like one: in all, and where they are fewest.
        self.gap, self.narrowest = gap, narrowest if gap else 0
        self.size, self.work, self.growth, self.keys, self.value = at, work, growth, keys, None
        if keys <= CONSTANT:
            values = [term.value for term in terms if term.value is not None]
            if len(values) == len(terms):
                self.value = exact(sum(values))
                self.keys = CONSTANT if self.value else 0

    def swapped(self, text: str, terms: tuple[Node, ...], index: int) -> "Sum":
        """This sum with `terms`, in which those at `index` and after it have changed places."""
        one, other = terms[index], terms[index + 1]
        are_plain = type(one) is Term and type(other) is Term and one.keys and other.keys
        if not are_plain or (one.keys | other.keys) & self.repeated:
            return Sum(text, terms, self.brackets)
        # Where neither has a like term, nothing but the text changes.
        twin = Sum.__new__(Sum)
        twin.text, twin.terms, twin.features = text, terms, None
        twin.brackets, twin.moves, twin.starts = self.brackets, self.moves, self.starts
        twin.repeated, twin.gap, twin.narrowest = self.repeated, self.gap, self.narrowest
        twin.size, twin.work, twin.growth = self.size, self.work, self.growth
        twin.keys, twin.value = self.keys, None
        return twin


def _rules_between(left: Node, right: Node) -> list[int]:
    rules = []
    if not (left.keys and right.keys):
        if is_number(left, 0) or is_number(right, 0):
            rules.append(IDENTITY)
    elif type(left) is Term and type(right) is Term and left.keys == right.keys:
        rules.append(FACTOR if left.powers else FOLD)
    if left.text != right.text:
        rules.append(COMMUTE)
    return rules


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.terms if type(node) is Sum else (node,)


def starts_of(node: Node) -> list[int]:
    return node.starts if type(node) is Sum else [0]


class Equation(Binary):
    """Linear, in one variable, and only ever the whole expression. It is solved as `x = number`."""

    __slots__ = ()

    def __init__(self, text: str, left: Node, right: Node) -> None:
        Node.__init__(self, text)
        self.keys, self.value = left.keys | right.keys, None
        variable_on_right = right.keys > CONSTANT
        is_alone = (
            type(left) is Term and bool(left.powers) and left.coefficient == 1 and not variable_on_right
        )
        strays = variable_on_right + (left.keys & CONSTANT)
        work = _TRANSPOSING * strays + (0 if is_alone else _ISOLATING)
        self._join(left, right, [COMMUTE] if left.text != right.text else [], work)
        for side, offset in ((left, 0), (right, left.size + 1)):
            for term, start in zip(terms_of(side), starts_of(side), strict=True):
                if type(term) is Term and term.coefficient:
                    self.moves.append((offset + start) * RULE_COUNT + SUBTRACT)
            if type(side) is Term and side.powers and side.coefficient != 1:
                self.moves.append(offset * RULE_COUNT + ISOLATE)
        self.moves.sort()
