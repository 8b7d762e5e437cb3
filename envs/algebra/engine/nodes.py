"""Expressions as immutable nodes, each of which knows its text, its legal moves and the work left in it.

Nodes are numbered from 0 in reading order. A whole term such as -3x^2/4 is one node; so is each operator.
Only a `Table` creates nodes.
"""

from fractions import Fraction

from truegym.envs.algebra.engine import rules
from truegym.envs.algebra.engine.monomials import CONSTANT, Monomials, Powers
from truegym.envs.algebra.engine.rules import RULE_COUNT

Rational = int | Fraction
# The terms inside each pair of brackets, as slice bounds. No pair starts at 0, and no two start together.
Brackets = tuple[tuple[int, int], ...]

# `work` estimates the moves left, with weights chosen so that some legal move always lowers it.
# Dropping a stray 0 or 1 counts for little, or else combining 2x - x would not look like progress.
_IDENTITY_WORK = 0.25
# Factoring and folding a pair of like terms.
_COMBINE_WORK = 2
# Bringing a pair of like terms next to each other.
_MAX_GATHER_WORK = 6
# Moving a term across an equation and combining it there.
_TRANSPOSE_WORK = 4
# Dividing an equation by the variable's coefficient.
_ISOLATE_WORK = 2


def narrow(value: Rational) -> Rational:
    """Convert a whole `Fraction` to an `int`, which is much faster."""
    return value.numerator if value.denominator == 1 else value


class Node:
    __slots__ = ("features", "growth", "keys", "moves", "size", "tail", "text", "value", "work")

    size: int
    # Legal moves, sorted and numbered as if this node were the whole expression.
    moves: list[int]
    # The set of monomials that it expands to, without those that are multiplied by 0.
    keys: int
    # Zero exactly when it is simplified.
    work: float
    # An upper bound on the nodes added by a move that copies, such as distributing.
    growth: int
    # None if it has a variable.
    value: Rational | None
    # How many other terms stand between like terms: in total, and for the closest pair. Only a sum has any.
    total_gap = min_gap = 0

    def __init__(self, text: str) -> None:
        self.text = text
        # Its text, with the sign, when it follows another term in a sum.
        self.tail = f" - {text[1:]}" if text[0] == "-" else f" + {text}"
        # Filled in when a planner first observes it.
        self.features: bytes | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Term(Node):
    """A number, or a coefficient other than 0 times powers of distinct variables."""

    __slots__ = ("coefficient", "powers")

    def __init__(self, coefficient: Rational, powers: Powers, keys: int) -> None:
        # The `*` keeps x^2*y from being read as x^(2y), and l*n from being read as a logarithm.
        letters = "*".join([name if exponent == 1 else f"{name}^{exponent}" for name, exponent in powers])
        top, bottom = coefficient.numerator, coefficient.denominator
        digits = str(top)[:-1] if letters and abs(top) == 1 else str(top)
        Node.__init__(self, f"{digits}{letters}" if bottom == 1 else f"{digits}{letters}/{bottom}")
        self.coefficient, self.powers, self.keys = coefficient, powers, keys
        self.size, self.moves, self.work, self.growth = 1, [], 0, 0
        self.value = None if powers else coefficient


def is_number(node: Node, value: int | None = None) -> bool:
    """Whether `node` is a plain number, and equals `value` if that is given."""
    return type(node) is Term and not node.powers and (value is None or node.coefficient == value)


def _estimate_growth(whole: Node, factor: Node) -> int:
    """The nodes that distributing `factor` over `whole` adds, at most."""
    return (len(whole.terms) - 1) * (factor.size + 1) if type(whole) is Sum else 0


class Negation(Node):
    __slots__ = ("operand",)

    def __init__(self, text: str, operand: Node) -> None:
        Node.__init__(self, text)
        self.operand, self.keys, self.size = operand, operand.keys, operand.size + 1
        self.moves = [] if type(operand) is Power else [rules.NEGATE]
        self.moves += [RULE_COUNT + move for move in operand.moves]
        self.work = operand.work + 1
        self.growth = max(operand.growth, len(get_terms(operand)))
        self.value = None if operand.value is None else -operand.value


class Binary(Node):
    __slots__ = ("left", "right")

    def _join(self, left: Node, right: Node, legal_rules: list[int], work: float, growth: int = 0) -> None:
        self.left, self.right = left, right
        self.size = left.size + right.size + 1
        own = left.size * RULE_COUNT
        self.moves = moves = left.moves.copy()
        for rule in legal_rules:
            moves.append(own + rule)
        for move in right.moves:
            moves.append(own + RULE_COUNT + move)
        self.work = left.work + right.work + work
        self.growth = max(left.growth, right.growth, growth)


def as_factor(node: Node) -> str:
    """`node` as it is written after `*`."""
    if type(node) is Term and type(node.coefficient) is int and node.coefficient >= 0:
        return node.text if len(node.powers) < 2 else f"({node.text})"
    return node.text if type(node) is Power else f"({node.text})"


def _estimate_expansion_work(left: int, right: int, product: int) -> int:
    """The work to multiply out two simplified factors with these keys, and combine the like terms."""
    ones, others = left.bit_count(), right.bit_count()
    pairs = ones * others
    if pairs <= 1:
        return 1
    splits = 1 if min(ones, others) == 1 else 1 + min(ones, others)
    return splits + pairs + (pairs - product.bit_count()) * (_COMBINE_WORK + _MAX_GATHER_WORK)


class Product(Binary):
    __slots__ = ("neighbour",)

    def __init__(self, text: str, left: Node, right: Node, monomials: Monomials) -> None:
        Node.__init__(self, text)
        # The factor just before the `*`. Rules act on it even when it is inside a chain of products.
        self.neighbour: Node = left.right if type(left) is Product else left
        self.keys = monomials.multiply(left.keys, right.keys)
        self.value = None if left.value is None or right.value is None else narrow(left.value * right.value)
        work: float = _estimate_expansion_work(left.keys, right.keys, self.keys)
        legal_rules, growth = [], 0
        if (left.value in (0, 1) and type(left) is Term) or (right.value in (0, 1) and type(right) is Term):
            legal_rules.append(rules.IDENTITY)
            work = _IDENTITY_WORK
        elif type(left) is Sum or type(right) is Sum:
            legal_rules.append(rules.DISTRIBUTE)
            growth = max(_estimate_growth(left, right), _estimate_growth(right, left))
            # Once (4 + 3) * x is folded, it is written 7x with no further move.
            if left.value is not None and type(right) is Term and right.coefficient == 1:
                work = _IDENTITY_WORK
        elif type(right) is Term and type(self.neighbour) is Term:
            legal_rules.append(rules.MULTIPLY if right.powers or self.neighbour.powers else rules.FOLD)
        if self.neighbour.text != right.text:
            legal_rules.append(rules.COMMUTE)
        if type(right) is Product:
            legal_rules.append(rules.ASSOCIATE)
        self._join(left, right, legal_rules, work, growth)


class Quotient(Binary):
    """The divisor has no variable, and is not 0."""

    __slots__ = ()

    def __init__(self, text: str, left: Node, right: Node) -> None:
        Node.__init__(self, text)
        assert right.value
        self.keys = left.keys
        self.value = None if left.value is None else narrow(Fraction(left.value) / right.value)
        legal_rules = []
        if is_number(right, 1):
            legal_rules.append(rules.IDENTITY)
        elif type(left) is Sum:
            legal_rules.append(rules.DISTRIBUTE)
        elif type(left) is Term and type(right) is Term:
            legal_rules.append(rules.DIVIDE)
        count = left.keys.bit_count()
        self._join(left, right, legal_rules, 1 + count if count > 1 else 1, _estimate_growth(left, right))


class Power(Binary):
    """The exponent is a whole number. It is negative only if the base is a constant other than 0."""

    __slots__ = ()

    def __init__(self, text: str, base: Node, exponent: Node, monomials: Monomials) -> None:
        Node.__init__(self, text)
        times = exponent.value
        assert type(times) is int
        self.value = None if base.value is None else narrow(Fraction(base.value) ** times)
        work = 1
        if times == 0:
            self.keys = CONSTANT
        elif base.keys.bit_count() <= 1:
            self.keys = base.keys and monomials.raise_to(base.keys, times)
        else:
            self.keys = base.keys
            for _ in range(times - 1):
                lower, self.keys = self.keys, monomials.multiply(self.keys, base.keys)
                work += 1 + _estimate_expansion_work(lower, base.keys, self.keys)
        self._join(base, exponent, _list_power_rules(base, exponent, times), work, base.size + 3)


def _list_power_rules(base: Node, exponent: Node, times: int) -> list[int]:
    if type(exponent) is not Term:
        return []
    if times in (0, 1):
        return [rules.IDENTITY]
    if is_number(base):
        return [rules.FOLD]
    return [rules.POWER] if isinstance(base, Term | Product) or (type(base) is Sum and times > 1) else []


def format_sum(terms: tuple[Node, ...], brackets: Brackets) -> str:
    parts = [term.tail for term in terms]
    parts[0] = terms[0].text
    for start, _ in brackets:
        parts[start] = f" + ({terms[start].text}"
    for _, end in brackets:
        parts[end - 1] += ")"
    return "".join(parts)


class Sum(Node):
    """Two or more terms, none of them a sum, so that a rule reaches two neighbours across any brackets."""

    __slots__ = ("brackets", "min_gap", "repeated", "starts", "terms", "total_gap")

    def __init__(self, text: str, terms: tuple[Node, ...], brackets: Brackets) -> None:
        # Nearly every move builds a sum, so all of its attributes are computed in one pass.
        moves: list[int] = []
        starts = []
        latest: dict[int, int] = {}
        at = keys = repeated = like_pairs = gap = growth = before = 0
        work: float = len(brackets)
        min_gap, unexpanded = len(terms), False
        for index, term in enumerate(terms):
            own = term.keys
            if index:
                if own != before and own and before:
                    moves.append(at * RULE_COUNT + rules.COMMUTE)
                else:
                    for rule in _list_rules_between(terms[index - 1], term):
                        moves.append(at * RULE_COUNT + rule)
                at += 1
            starts.append(at)
            if own and type(term) is Term:
                at += 1
            else:
                first, offset = len(moves), at * RULE_COUNT
                for move in term.moves:
                    moves.append(offset + move)
                if index and type(term) is Negation and term.moves[0] == rules.NEGATE:
                    moves[first] = offset + rules.RESTATE
                at += term.size
                work += term.work if own else term.work + _IDENTITY_WORK
                growth = term.growth if term.growth > growth else growth
                unexpanded = unexpanded or own.bit_count() > 1
            if own & keys:
                repeated |= own & keys
                like_pairs += (own & keys).bit_count()
                if own in latest:
                    between = index - latest[own] - 1
                    gap += between
                    min_gap = between if between < min_gap else min_gap
                    # Numbers are folded with no factoring first.
                    work -= own == CONSTANT
            keys |= own
            latest[own] = index
            before = own
        if like_pairs:
            # The cost rises with the gap towards a ceiling, which applies while the order is still unknown.
            ceiling = _MAX_GATHER_WORK * like_pairs
            work += _COMBINE_WORK * like_pairs + (ceiling if unexpanded else ceiling * gap / (ceiling + gap))
        if brackets:
            for start, _ in brackets:
                moves.append((starts[start] - 1) * RULE_COUNT + rules.ASSOCIATE)
            moves.sort()
        # A sum is never a term of a sum, so it needs no `tail`.
        self.text, self.features = text, None
        self.terms, self.brackets, self.moves = terms, brackets, moves
        # The number of each term's first node.
        self.starts = starts
        # The monomials that several terms have.
        self.repeated = repeated
        self.total_gap, self.min_gap = gap, min_gap if gap else 0
        self.size, self.work, self.growth, self.keys, self.value = at, work, growth, keys, None
        if keys <= CONSTANT:
            values = [term.value for term in terms if term.value is not None]
            if len(values) == len(terms):
                self.value = narrow(sum(values))
                self.keys = CONSTANT if self.value else 0

    def swap_terms(self, text: str, terms: tuple[Node, ...], index: int) -> "Sum":
        """The sum of `terms`, which are this sum's terms with those at `index` and `index + 1` swapped."""
        one, other = terms[index], terms[index + 1]
        are_plain = type(one) is Term and type(other) is Term and one.keys and other.keys
        if not are_plain or (one.keys | other.keys) & self.repeated:
            return Sum(text, terms, self.brackets)
        # Neither term has a like term, so only the text changes.
        result = Sum.__new__(Sum)
        result.text, result.terms, result.features = text, terms, None
        result.brackets, result.moves, result.starts = self.brackets, self.moves, self.starts
        result.repeated, result.total_gap, result.min_gap = self.repeated, self.total_gap, self.min_gap
        result.size, result.work, result.growth = self.size, self.work, self.growth
        result.keys, result.value = self.keys, None
        return result


def _list_rules_between(left: Node, right: Node) -> list[int]:
    legal_rules = []
    if not (left.keys and right.keys):
        if is_number(left, 0) or is_number(right, 0):
            legal_rules.append(rules.IDENTITY)
    elif type(left) is Term and type(right) is Term and left.keys == right.keys:
        legal_rules.append(rules.FACTOR if left.powers else rules.FOLD)
    if left.text != right.text:
        legal_rules.append(rules.COMMUTE)
    return legal_rules


def get_terms(node: Node) -> tuple[Node, ...]:
    return node.terms if type(node) is Sum else (node,)


def get_starts(node: Node) -> list[int]:
    return node.starts if type(node) is Sum else [0]


class Equation(Binary):
    """A linear equation in one variable, which is always the root. It is solved as `x = number`."""

    __slots__ = ()

    def __init__(self, text: str, left: Node, right: Node) -> None:
        Node.__init__(self, text)
        self.keys, self.value = left.keys | right.keys, None
        variable_on_right = right.keys > CONSTANT
        is_alone = type(left) is Term and left.powers and left.coefficient == 1 and not variable_on_right
        misplaced = variable_on_right + (left.keys & CONSTANT)
        work = _TRANSPOSE_WORK * misplaced + (0 if is_alone else _ISOLATE_WORK)
        self._join(left, right, [rules.COMMUTE] if left.text != right.text else [], work)
        for side, offset in ((left, 0), (right, left.size + 1)):
            for term, start in zip(get_terms(side), get_starts(side), strict=True):
                if type(term) is Term and term.coefficient:
                    self.moves.append((offset + start) * RULE_COUNT + rules.SUBTRACT)
            if type(side) is Term and side.powers and side.coefficient != 1:
                self.moves.append(offset * RULE_COUNT + rules.ISOLATE)
        self.moves.sort()
