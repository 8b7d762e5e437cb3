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
    5: Level(4, 3, 1, 4, 3, 2, 0, 3, 2, 0, 300),
    6: Level(5, 4, 2, 5, 4, 3, 0, 4, 3, 1, 30),
    8: Level(7, 5, 4, 6, 7, 4, 1, 6, 4, 2, 8),
    12: Level(8, 6, 7, 7, 8, 6, 2, 9, 5, 2, 5),
    20: Level(12, 14, 11, 9, 12, 8, 4, 12, 5, 5, 4),
}


def get_level(level: int) -> Level:
    low, high = next(pair for pair in pairwise(_ROWS) if level <= pair[1])
    share = (level - low) / (high - low)
    pairs = zip(astuple(_ROWS[low]), astuple(_ROWS[high]), strict=True)
    return Level(*(round(first + (last - first) * share) for first, last in pairs))
