"""A world with no algebra in it: walk to G, around walls (#) and past pits (o)."""

import numpy as np

from truegym.planning.protocol import World

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
FIELD = """
S.......#...........
........#.....o.....
..o.....#...........
....................
......o.....####....
...............#....
...#####.......#..o.
....................
..........o........G
"""


class Maze(World):
    n_actions = len(DIRECTIONS)

    def __init__(self, drawing=FIELD, horizon=60):
        rows = drawing.split()
        self.cells = {(y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != "#"}
        places = {cell: place for place, cell in self.cells.items()}
        self.start = self.state = places["S"]
        self.goal, self.horizon = places["G"], horizon

    def legal_actions(self, state):
        return [
            action for action, (y, x) in enumerate(DIRECTIONS) if (state[0] + y, state[1] + x) in self.cells
        ]

    def step(self, action, state):
        if action not in self.legal_actions(state):
            return state, 0.0, True, False
        after = (state[0] + DIRECTIONS[action][0], state[1] + DIRECTIONS[action][1])
        return after, self.away(state) - self.away(after), self.cells[after] == "o", after == self.goal

    def away(self, state):
        return abs(state[0] - self.goal[0]) + abs(state[1] - self.goal[1])

    def is_terminal(self, state):
        return state == self.goal

    def observe(self, state):
        return np.array(state)

    to_array = observe

    def from_array(self, array):
        return tuple(array.tolist())

    def follow(self, plan):
        """Where the plan's actions lead, checking each against the states that it lists."""
        state = self.state
        for action, listed in zip(plan.actions, plan.states, strict=True):
            state, _, oob, _ = self.step(action, state)
            assert state == listed and not oob
        return state
