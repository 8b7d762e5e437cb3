"""Store a set of monomials as the bits of an integer, called `keys`, so one `&` finds like terms."""

from collections.abc import Iterator

# Variables with their exponents, sorted: x²y is (("x", 2), ("y", 1)).
Powers = tuple[tuple[str, int], ...]

# The bit of the monomial that has no variables.
CONSTANT = 1


def multiply_powers(left: Powers, right: Powers) -> Powers:
    if not left:
        return right
    exponents = dict(left)
    for variable, exponent in right:
        exponents[variable] = exponents.get(variable, 0) + exponent
    return tuple(sorted(exponents.items()))


def raise_powers(powers: Powers, exponent: int) -> Powers:
    return tuple((variable, own * exponent) for variable, own in powers) if exponent else ()


class Monomials:
    """Assigns a bit to each monomial of one problem."""

    def __init__(self) -> None:
        # Positions are stored because the bits themselves would take quadratic memory.
        self._positions: dict[Powers, int] = {(): 0}
        self._powers: list[Powers] = [()]
        self._products: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self._powers)

    def copy(self) -> "Monomials":
        other = Monomials()
        other._positions, other._powers = self._positions.copy(), self._powers.copy()
        other._products = self._products.copy()
        return other

    def estimate_bytes(self) -> int:
        """An upper bound on the memory that the monomials and their cached products take."""
        products = len(self._products) * (250 + len(self) // 2)
        return products + 200 * len(self) + 96 * sum(map(len, self._powers))

    def assign_bit(self, powers: Powers) -> int:
        position = self._positions.get(powers)
        if position is None:
            position = self._positions[powers] = len(self._powers)
            self._powers.append(powers)
        return 1 << position

    def _list_members(self, keys: int) -> Iterator[Powers]:
        while keys:
            index = keys.bit_length() - 1
            keys ^= 1 << index
            yield self._powers[index]

    def multiply(self, left: int, right: int) -> int:
        """The monomials of a product, given those of its factors."""
        if left == CONSTANT:
            return right
        keys = self._products.get((left, right))
        if keys is None:
            keys, others = 0, list(self._list_members(right))
            for one in self._list_members(left):
                for other in others:
                    keys |= self.assign_bit(multiply_powers(one, other))
            self._products[left, right] = keys
        return keys

    def raise_to(self, key: int, exponent: int) -> int:
        """The bit of a single monomial raised to a power."""
        return self.assign_bit(raise_powers(self._powers[key.bit_length() - 1], exponent))
