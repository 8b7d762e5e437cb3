"""What each level's tasks are made of."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

TOP_LEVEL = 20


@dataclass(frozen=True)
class Level:
    # The products that the last trades work on. The other parts may leave more.
    products: int
    # Each trade changes two brackets. The more per product, the more brackets are in neither end.
    trades: int
    # With fewer variables than brackets, linear algebra can't tell which brackets a new one was made from.
    variables: int
    # The steps allowed beyond the route's length. With one, a slip is forgiven and an extra trade is not.
    spare_steps: int
    # What a new bracket is drawn from. With larger numbers, fewer shortcuts arise by chance.
    bracket_terms: tuple[int, ...]
    largest_number: int = 3
    other_parts: int = 2
    # The trades that are mixed with the other parts, whose given terms show brackets of that moment.
    early_trades: int = 1

    @cached_property
    def bracket_size(self) -> float:
        """The mean sum of a new bracket's squared coefficients, one of which is 1."""
        mean_square = fmean(number**2 for number in range(1, self.largest_number + 1))
        return 1 + (fmean(self.bracket_terms) - 1) * mean_square


_FIRST_LEVELS = {
    5: Level(products=2, trades=1, variables=4, spare_steps=3, bracket_terms=(2, 2, 3), early_trades=0),
    6: Level(products=4, trades=4, variables=4, spare_steps=3, bracket_terms=(2, 3)),
    7: Level(products=6, trades=10, variables=4, spare_steps=2, bracket_terms=(3, 3, 4), largest_number=5),
}


def get_level(level: int) -> Level:
    variables = 3 + level // 12
    return _FIRST_LEVELS.get(level) or Level(
        products=5 + level // 2,
        trades=4 + 2 * level,
        variables=variables,
        spare_steps=1,
        bracket_terms=(3, variables + 1, variables + 1),
        largest_number=9,
        other_parts=2 + level // 14,
    )
