"""What each level asks for."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class Level:
    apps: int
    stores: int
    stages: int
    networks: int
    # How many services the reference puts on each network.
    network_size: int
    # So many careful searches for a layout must each meet more than so many dead ends.
    failed_searches: int
    dead_ends: int
    # Different causes, and further ones of the sorts that can recur.
    causes: int
    repeats: int
    # Causes that are already repaired. They look just as suspicious.
    decoys: int
    # How many layers bear on a value that has drifted.
    twists: int
    # How many services' settings fall back on one another.
    chain: int


# Levels in between are interpolated.
_LEVELS = {
    # The columns are the fields above, in order.
    5: Level(5, 2, 3, 3, 4, 0, 0, 3, 0, 1, 1, 2),
    8: Level(10, 3, 4, 6, 5, 2, 1, 7, 3, 3, 2, 5),
    12: Level(14, 5, 6, 8, 6, 4, 20, 10, 6, 5, 3, 7),
    20: Level(20, 7, 8, 11, 7, 5, 100, 11, 12, 8, 4, 12),
}


def get_level(number: int) -> Level:
    low = max(known for known in _LEVELS if known <= number)
    high = min(known for known in _LEVELS if known >= number)
    share = (number - low) / max(1, high - low)
    ends = ((getattr(_LEVELS[low], one.name), getattr(_LEVELS[high], one.name)) for one in fields(Level))
    return Level(*(int(start + share * (end - start) + 0.5) for start, end in ends))
