"""How each level's tasks are sized. These numbers are all that differs between levels."""

from dataclasses import astuple, dataclass
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class Level:
    apps: int
    # Further apps with no labels, ports or calls. They enlarge the packing for few tokens.
    workers: int
    calls: int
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
    # How many of CPU, memory and storage the pods request.
    resources: int
    # Rules that keep two apps apart or together.
    neighbour_rules: int
    # The room that a node has beyond the planted pods, in thousandths of their requests. More apps give
    # more packings, so it has to fall as they rise.
    slack: int


# Levels between two rows are interpolated.
_ROWS = {
    5: Level(4, 0, 3, 3, 1, 4, 3, 2, 0, 3, 2, 2, 0, 3000),
    6: Level(5, 0, 3, 4, 2, 5, 4, 3, 0, 4, 3, 2, 1, 300),
    7: Level(5, 2, 3, 4, 3, 5, 5, 4, 1, 6, 4, 2, 1, 80),
    8: Level(6, 3, 3, 5, 4, 6, 6, 4, 1, 7, 4, 3, 2, 40),
    10: Level(6, 10, 3, 5, 5, 6, 6, 4, 2, 9, 5, 3, 2, 12),
    12: Level(6, 16, 3, 5, 5, 7, 7, 4, 2, 10, 6, 3, 2, 4),
    16: Level(8, 16, 5, 9, 8, 8, 10, 6, 3, 11, 6, 3, 3, 3),
    20: Level(10, 16, 7, 14, 9, 9, 12, 8, 4, 12, 7, 3, 5, 3),
}


def get_level(level: int) -> Level:
    low, high = next(pair for pair in pairwise(_ROWS) if level <= pair[1])
    share = (level - low) / (high - low)
    pairs = zip(astuple(_ROWS[low]), astuple(_ROWS[high]), strict=True)
    return Level(*(round(first + (last - first) * share) for first, last in pairs))
