"""What each level's tasks are made of."""

from dataclasses import dataclass

TOP_LEVEL = 20


@dataclass(frozen=True, slots=True)
class Level:
    # The products that the route starts from. Other parts bring more terms.
    products: int
    # Each trade changes two brackets. The more per product, the more brackets are in neither end.
    trades: int
    other_parts: int
    # With fewer variables than brackets, linear algebra can't tell which brackets a new one was made from.
    variables: int
    # Brackets stay small all along the route, so that their size doesn't show which way it runs.
    max_bracket_terms: int = 4
    max_coefficient: int = 7
    # The steps allowed beyond the route's length.
    spare_steps: int = 2


_FIRST_LEVELS = {
    5: Level(products=2, trades=1, other_parts=2, variables=4, spare_steps=3),
    6: Level(products=3, trades=3, other_parts=2, variables=5, spare_steps=3),
    7: Level(products=3, trades=5, other_parts=2, variables=5),
}


def get_level(level: int) -> Level:
    return _FIRST_LEVELS.get(level) or Level(
        products=(level + 4) // 3,
        trades=level,
        other_parts=level // 4,
        variables=4 + level // 6,
        max_bracket_terms=4 + level // 6,
        max_coefficient=level,
    )
