"""Fractal Monte Carlo: random walkers, of which the less fit become copies of the fitter."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from truegym.planning.history import Branch, trace
from truegym.planning.protocol import Array, Plan, State, World

Floats: TypeAlias = NDArray[np.float64]


def euclidean(these: Array, those: Array) -> Floats:
    """The distance between two batches of observations, row by row."""
    difference = np.subtract(these, those, dtype=np.float32).reshape(len(these), -1)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", difference, difference)), dtype=np.float64)


def relativize(values: Floats) -> Floats:
    """Standardise to z, then map to 1 + ln(1 + z) above the mean and exp(z) below it."""
    spread = values.std()
    # Equal sums that were added in different orders differ by rounding, which must not count as spread.
    if spread <= 1e-12 * np.abs(values).max():
        return np.ones_like(values)
    z = (values - values.mean()) / spread
    squashed: Floats = np.where(z > 0, 1 + np.log1p(np.abs(z)), np.exp(np.minimum(z, 0)))
    return squashed


@dataclass
class Walkers(Generic[State]):
    """The population. Each field has one entry per walker."""

    states: list[State]
    tips: list[Branch[State] | None]
    rewards: Floats
    alive: NDArray[np.bool_]


@dataclass
class Swarm(Generic[State]):
    """Plans from the world's current state. Walkers restart at its horizon, or when all are dead."""

    world: World[State]
    n_walkers: int = 256
    max_epochs: int = 500
    reward_limit: float = math.inf
    reward_scale: float = 1.0
    distance_scale: float = 1.0
    distance_function: Callable[[Array, Array], Floats] = euclidean
    seed: int | None = 0
    history: bool = True
    """Whether to keep paths. Without them, a plan has no actions or states."""
    cloning: bool = True
    """Without cloning the walkers are independent random walks, which is the baseline to beat."""
    progress_bar: bool = False
    cloning_rounds: int = 1
    """A round about doubles the best walker's copies, which is too few where states have many moves."""

    def __post_init__(self) -> None:
        if self.n_walkers < 2:
            raise ValueError(f"n_walkers must be at least 2, not {self.n_walkers}")
        self._reset()

    @property
    def best_obs(self) -> Array:
        return self.world.observe(self.best_state)

    def run(self) -> Plan[State]:
        """Search until the goal, `reward_limit` or `max_epochs`. The same seed gives the same plan."""
        self._reset()
        if self.progress_bar:
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task("swarm", total=self.max_epochs)
                self._search(lambda: bar.advance(task))
        else:
            self._search(lambda: None)
        return trace(self._best_tip, solved=self.solved, reward=self.best_reward, transitions=self._steps)

    def _reset(self) -> None:
        self._rng = np.random.default_rng(self.seed)
        self._best_tip: Branch[State] | None = None
        self._steps = 0
        self.best_state: State = self.world.get_state()
        self.best_reward = 0.0
        self.solved = self.world.is_terminal(self.best_state)
        self.epoch = 0
        self.walkers = self._spawn_walkers()

    def _spawn_walkers(self) -> Walkers[State]:
        start, count = self.world.get_state(), self.n_walkers
        return Walkers([start] * count, [None] * count, np.zeros(count), np.ones(count, bool))

    def _search(self, on_epoch: Callable[[], None]) -> None:
        depth = 0
        while self.epoch < self.max_epochs and self.world.horizon > 0 and not self._is_finished():
            self._walk()
            self.epoch += 1
            depth += 1
            if depth >= self.world.horizon or not self.walkers.alive.any():
                self.walkers, depth = self._spawn_walkers(), 0
            elif self.cloning and not self.solved:
                for _ in range(self.cloning_rounds):
                    self._clone()
            on_epoch()

    def _is_finished(self) -> bool:
        return self.solved or self.best_reward >= self.reward_limit

    def _walk(self) -> None:
        """Make a random legal move for every living walker."""
        walkers, legal_actions, step = self.walkers, self.world.legal_actions, self.world.step
        draws = self._rng.random(self.n_walkers).tolist()
        gains = [0.0] * self.n_walkers
        winners = []
        for walker in np.flatnonzero(walkers.alive).tolist():
            actions = legal_actions(walkers.states[walker])
            if not len(actions):
                walkers.alive[walker] = False
                continue
            action = actions[int(draws[walker] * len(actions))]
            state, gains[walker], oob, terminal = step(action, walkers.states[walker])
            self._steps += 1
            walkers.states[walker] = state
            if self.history:
                walkers.tips[walker] = Branch(walkers.tips[walker], action, state)
            if oob:
                walkers.alive[walker] = False
            elif terminal:
                winners.append(walker)
        walkers.rewards += gains
        self._update_best(winners)

    def _update_best(self, winners: list[int]) -> None:
        walkers = self.walkers
        self.solved = bool(winners)
        candidates = np.array(winners) if winners else np.flatnonzero(walkers.alive)
        if not len(candidates):
            return
        best = int(candidates[walkers.rewards[candidates].argmax()])
        if self.solved or walkers.rewards[best] > self.best_reward:
            self.best_reward = float(walkers.rewards[best])
            self.best_state, self._best_tip = walkers.states[best], walkers.tips[best]

    def _compute_fitness(self) -> Floats:
        walkers, count = self.walkers, self.n_walkers
        others = (np.arange(count) + self._rng.integers(1, count, size=count)) % count
        fitness = relativize(walkers.rewards) ** self.reward_scale
        if not self.distance_scale:
            return fitness
        # Clones share states, so each distinct one is observed once.
        distinct: dict[State, int] = {}
        rows = np.array([distinct.setdefault(state, len(distinct)) for state in walkers.states])
        observations = np.array([self.world.observe(state) for state in distinct])
        distances = np.asarray(self.distance_function(observations[rows], observations[rows[others]]), float)
        return fitness * relativize(distances) ** self.distance_scale

    def _clone(self) -> None:
        """Each walker copies a random living one, c, with probability (V_c − V) / V, or always if dead."""
        walkers, count = self.walkers, self.n_walkers
        fitness = self._compute_fitness()
        companions = self._rng.choice(np.flatnonzero(walkers.alive), size=count)
        clones = (fitness[companions] - fitness > self._rng.random(count) * fitness) | ~walkers.alive
        sources = np.where(clones, companions, np.arange(count))
        self.walkers = Walkers(
            states=[walkers.states[source] for source in sources.tolist()],
            tips=[walkers.tips[source] for source in sources.tolist()],
            rewards=walkers.rewards[sources],
            alive=np.ones(count, bool),
        )
