"""Sets of monomials as bits of an integer, so that finding like terms is one `&`."""

from collections.abc import Iterator

# Variables with their exponents, sorted: x²y is (("x", 2), ("y", 1)).
Powers = tuple[tuple[str, int], ...]

CONSTANT = 1


def multiplied(left: Powers, right: Powers) -> Powers:
    exponents = dict(left)
    for variable, exponent in right:
        exponents[variable] = exponents.get(variable, 0) + exponent
    return tuple(sorted(exponents.items()))


def raised(powers: Powers, exponent: int) -> Powers:
    return tuple((variable, own * exponent) for variable, own in powers) if exponent else ()


class Monomials:
    """Gives each monomial of one problem its bit."""

    def __init__(self) -> None:
        # Places, since the bits themselves would take memory by the square of their number.
        self._places: dict[Powers, int] = {(): 0}
        self._powers: list[Powers] = [()]
        self._products: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self._powers)

    def bit(self, powers: Powers) -> int:
        place = self._places.get(powers)
        if place is None:
            place = self._places[powers] = len(self._powers)
            self._powers.append(powers)
        return 1 << place

    def members(self, keys: int) -> Iterator[Powers]:
        while keys:
            index = keys.bit_length() - 1
            keys ^= 1 << index
            yield self._powers[index]

    def product(self, left: int, right: int) -> int:
        """The monomials of a product, given those of its factors."""
        if left == CONSTANT:
            return right
        keys = self._products.get((left, right))
        if keys is None:
            keys, others = 0, list(self.members(right))
            for one in self.members(left):
                for other in others:
                    keys |= self.bit(multiplied(one, other))
            self._products[left, right] = keys
        return keys

    def power(self, key: int, exponent: int) -> int:
        """One monomial, raised."""
        return self.bit(raised(self._powers[key.bit_length() - 1], exponent))
