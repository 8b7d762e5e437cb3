"""What each level asks for."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class Level:
    services: int
    stores: int
    stages: int
    # The search is large only while these have room for about 90% of all pairs of services.
    networks: int
    # Pairs that share a network in the reference: for no reason, or because a locked file attaches both.
    idle: int
    attached: int
    # Host names that two services have.
    shared_names: int
    # Apps whose port is a variable.
    movable: int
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
    5: Level(10, 2, 3, 4, 0, 0, 0, 2, 3, 0, 1, 1, 2),
    6: Level(14, 2, 3, 7, 2, 1, 1, 3, 4, 1, 1, 2, 3),
    7: Level(16, 2, 4, 10, 3, 1, 1, 3, 6, 2, 2, 2, 4),
    8: Level(22, 2, 4, 20, 5, 2, 2, 4, 7, 3, 2, 2, 5),
    12: Level(25, 4, 6, 27, 6, 3, 3, 7, 10, 6, 5, 3, 7),
    20: Level(32, 7, 8, 44, 10, 5, 5, 12, 11, 12, 8, 4, 12),
}


def get_level(number: int) -> Level:
    low = max(known for known in _LEVELS if known <= number)
    high = min(known for known in _LEVELS if known >= number)
    share = (number - low) / max(1, high - low)
    ends = ((getattr(_LEVELS[low], one.name), getattr(_LEVELS[high], one.name)) for one in fields(Level))
    return Level(*(int(start + share * (end - start) + 0.5) for start, end in ends))
