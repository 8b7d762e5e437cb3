"""How each level's tasks are sized. These numbers are all that differs between levels."""

from dataclasses import astuple, dataclass
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class Level:
    apps: int
    # How many faults and change requests are drawn, beside the relabelling.
    parts: int
    # The apps that need other labels to get through the platform's policies.
    relabelled: int
    label_keys: int
    # The ports of the platform's servers, and how many peers the policy of each lists.
    doors: int
    peers: int
    # The platform's policies between apps, which tie one app's labels to another's.
    mesh_rules: int
    nodes: int
    max_replicas: int
    # Rules that keep two apps apart or together.
    neighbour_rules: int
    # The room that a node has beyond the planted pods, in percent of their requests.
    slack: int


# Levels between two rows are interpolated.
_ROWS = {
    5: Level(4, 3, 1, 3, 3, 2, 0, 3, 2, 0, 300),
    6: Level(5, 4, 2, 4, 4, 2, 0, 4, 2, 1, 40),
    8: Level(6, 6, 3, 6, 7, 3, 1, 5, 3, 2, 10),
    12: Level(8, 8, 5, 7, 9, 3, 2, 6, 3, 3, 7),
    20: Level(12, 14, 9, 8, 12, 4, 4, 8, 3, 6, 5),
}


def get_level(level: int) -> Level:
    low, high = next(pair for pair in pairwise(_ROWS) if level <= pair[1])
    share = (level - low) / (high - low)
    pairs = zip(astuple(_ROWS[low]), astuple(_ROWS[high]), strict=True)
    return Level(*(round(first + (last - first) * share) for first, last in pairs))
