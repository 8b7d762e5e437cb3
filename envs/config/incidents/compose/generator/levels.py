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
    # How many tries of a greedy search must fail to lay out the networks.
    greedy_failures: int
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
    #       apps stores stages networks size greedy causes repeats decoys twists chain
    5: Level(5, 2, 3, 3, 4, 1, 3, 0, 1, 1, 2),
    8: Level(8, 3, 4, 5, 4, 6, 6, 2, 3, 2, 4),
    12: Level(11, 4, 5, 7, 5, 12, 9, 4, 4, 3, 6),
    20: Level(17, 6, 7, 10, 6, 20, 11, 8, 8, 4, 10),
}


def get_level(number: int) -> Level:
    low = max(known for known in _LEVELS if known <= number)
    high = min(known for known in _LEVELS if known >= number)
    share = (number - low) / max(1, high - low)
    ends = ((getattr(_LEVELS[low], one.name), getattr(_LEVELS[high], one.name)) for one in fields(Level))
    return Level(*(int(start + share * (end - start) + 0.5) for start, end in ends))
