"""What each difficulty asks for."""

from typing import Literal, NamedTuple


class Level(NamedTuple):
    # Repair: the number of bugs, each in a function of its own and spread over the files.
    bugs: int
    # How many calls from its symptom a bug should be, where the crate has such bugs.
    distance: int
    # What the report says about a bug's place.
    hint: Literal["function", "file", ""]
    # Implement: the least number of bodies to remove, and whether they go file by file.
    bodies: int
    whole_files: bool
    # Migrate: the number of signatures and fields that have changed.
    changes: int


LEVELS = {
    1: Level(1, 0, "function", 1, False, 1),
    2: Level(1, 1, "file", 2, False, 1),
    3: Level(2, 1, "", 3, False, 2),
    4: Level(3, 1, "", 5, False, 3),
    5: Level(4, 2, "", 8, True, 4),
    6: Level(5, 2, "", 12, True, 5),
    7: Level(6, 2, "", 16, True, 6),
    8: Level(8, 2, "", 20, True, 8),
    9: Level(10, 3, "", 25, True, 10),
    10: Level(12, 3, "", 30, True, 12),
    11: Level(14, 3, "", 35, True, 14),
    12: Level(16, 3, "", 40, True, 16),
}
TOP_LEVEL = max(LEVELS)
