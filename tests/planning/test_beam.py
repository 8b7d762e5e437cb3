from tests.planning.maze import Maze
from truegym.planning.beam import beam_search

DEAD_END = """
.......
.#####.
.S...#G
"""


def test_it_finds_the_shortest_way_across_a_field():
    maze = Maze()
    plan = beam_search(maze)
    assert plan.solved and maze.follow(plan) == maze.goal
    assert len(plan.actions) == plan.reward == 27


def test_it_widens_until_it_gets_out_of_a_dead_end():
    maze = Maze(DEAD_END)
    assert not beam_search(maze, width=1, max_width=1).solved
    assert maze.follow(beam_search(maze, width=1)) == maze.goal


def test_it_plans_from_the_current_state():
    maze = Maze()
    maze.set_state(maze.to_array((8, 17)))
    assert beam_search(maze).actions == (0, 0)
    maze.set_state(maze.goal)
    assert beam_search(maze).solved and beam_search(maze).actions == ()


def test_it_gives_the_best_path_if_the_goal_is_beyond_the_horizon():
    maze = Maze(horizon=10)
    plan = beam_search(maze)
    assert not plan.solved and maze.away(maze.follow(plan)) == 17


def test_it_stops_soon_after_max_transitions():
    plan = beam_search(Maze(), max_transitions=100)
    assert not plan.solved and 100 <= plan.transitions < 100 + 8 * 4
