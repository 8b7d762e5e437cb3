"""Transitions and full steps beside Mathy's, on Mathy's problems; reset; and memory over many episodes."""

import gc
import statistics
import time
from collections.abc import Iterator
from random import Random

import psutil

import truegym
from benchmarks.algebra_problems import MathyProblem, draw_problems, mathy_environment
from benchmarks.harness import Figure
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.algebra.models import as_action
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.world import AlgebraWorld

ROUNDS = 5
# Each round has this many problems for each of Mathy's 8 families at each of its 3 difficulties.
PROBLEMS_PER_LEVEL = 3


class Stopwatch:
    """Measures CPU time per step."""

    def __init__(self) -> None:
        self.seconds, self.steps = 0.0, 0

    def __enter__(self) -> None:
        self._start = time.process_time()

    def __exit__(self, *exception: object) -> None:
        self.seconds += time.process_time() - self._start

    @property
    def per_step(self) -> float:
        return self.seconds / self.steps


# Every contestant plays one episode of random legal moves from a cold start, with caches as its own reset
# leaves them. The moves are chosen in an untimed rehearsal, so that only stepping is timed.


def _time_mathy(problem: MathyProblem, rng: Random, watch: Stopwatch) -> None:
    from mathy_envs import MathyEnvState, time_step

    def begin():
        env = mathy_environment(problem.family)
        state = MathyEnvState(problem=problem.text, max_moves=problem.budget, num_rules=len(env.rules))
        env.state_to_observation(state)
        return env, state

    (env, state), actions = begin(), []
    while True:
        mask = env.get_valid_moves(state)
        legal = [(rule, node) for rule, row in enumerate(mask) for node, allowed in enumerate(row) if allowed]
        if not legal:
            break
        actions.append(rng.choice(legal))
        state, transition, _ = env.get_next_state(state, actions[-1])
        if time_step.is_terminal_transition(transition):
            break
    env, state = begin()
    with watch:
        for action in actions:
            state, _, _ = env.get_next_state(state, action)
    watch.steps += len(actions)


def _rehearse(problem: MathyProblem, rng: Random) -> list[int]:
    world = AlgebraWorld(pose(problem.text, problem.family), problem.budget)
    state, actions = world.start, []
    while len(actions) < world.horizon and not world.is_terminal(state):
        actions.append(rng.choice(world.legal_actions(state)))
        state = world.step(actions[-1], state)[0]
    return actions


def _time_engine(problem: MathyProblem, rng: Random, watch: Stopwatch) -> None:
    actions = _rehearse(problem, rng)
    world = AlgebraWorld(pose(problem.text, problem.family))
    state = world.start
    with watch:
        for action in actions:
            state, _, _, _ = world.step(action, state)
            world.legal_actions(state)
    watch.steps += len(actions)


def _time_environment(problem: MathyProblem, rng: Random, watch: Stopwatch) -> None:
    actions = [as_action(action) for action in _rehearse(problem, rng)]
    env = truegym.make("algebra")
    env.reset(problem=problem.text, family=problem.family, max_steps=problem.budget)
    with watch:
        for action in actions:
            env.step(action)
    watch.steps += len(actions)


def _measure_speed() -> Iterator[Figure]:
    rounds = []
    for seed in range(ROUNDS):
        watches = {contestant: Stopwatch() for contestant in (_time_mathy, _time_engine, _time_environment)}
        rng = Random(seed)
        for problem in draw_problems(PROBLEMS_PER_LEVEL, seed):
            for contestant, watch in watches.items():
                contestant(problem, rng, watch)
        rounds.append([watch.per_step for watch in watches.values()])
    mathy, engine, step = (statistics.median(column) for column in zip(*rounds, strict=True))
    beside = f"µs against {mathy * 1e6:,.0f} µs"
    yield Figure(
        "engine transitions, times Mathy's", mathy / engine, f"{engine * 1e6:.1f} {beside}", at_least=100
    )
    yield Figure("full steps, times Mathy's", mathy / step, f"{step * 1e6:.1f} {beside}", at_least=30)


def _measure_reset() -> Iterator[Figure]:
    env = truegym.make("algebra")
    for difficulty in DIFFICULTIES:
        watch = Stopwatch()
        with watch:
            for seed in range(200):
                env.reset(seed=seed, difficulty=difficulty)
        yield Figure(f"reset at {difficulty}, par included, ms", watch.seconds / 200 * 1e3)


def _measure_memory() -> Iterator[Figure]:
    env, rng, process = truegym.make("algebra"), Random(0), psutil.Process()
    transitions = episodes = 0

    def measure_resident(total: int) -> float:
        nonlocal transitions, episodes
        while transitions < total:
            env.reset(seed=episodes, difficulty="hard")
            world = SPEC.moves(env).world
            state = world.start
            for _ in range(500):
                state, _, _, solved = world.step(rng.choice(world.legal_actions(state)), state)
                state = world.start if solved else state
            env.step(SPEC.random_action(env, rng))
            transitions, episodes = transitions + 500, episodes + 1
        gc.collect()
        return process.memory_info().rss / 2**20

    early, late = measure_resident(100_000), measure_resident(1_100_000)
    detail = f"{early:.1f} MB, then {late:.1f} MB; {episodes:,} episodes"
    yield Figure("memory growth over a million transitions, MB", late - early, detail, at_most=2)


def measure() -> Iterator[Figure]:
    yield from _measure_speed()
    yield from _measure_reset()
    yield from _measure_memory()
