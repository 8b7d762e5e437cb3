"""A run's figures by environment and difficulty, and two runs compared on the tasks that they share."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from truegym.core.tasks.ids import DIFFICULTIES
from truegym.rollouts.analysis.statistics import Estimate, mean_over_tasks, pass_at_k, rate_over_tasks
from truegym.rollouts.plan import OWN
from truegym.rollouts.store.records import Episode
from truegym.rollouts.store.run_folder import Run

_SAME_SCORE = 1e-9

Group = tuple[str, str]
"""An environment and a difficulty."""


@dataclass(frozen=True)
class Row:
    """Steps and tokens are means an episode. A figure is None where nothing was played to give it."""

    env: str
    difficulty: str
    tasks: int
    episodes: int
    failed: int
    nothing_to_do: int
    success: Estimate | None = None
    score: Estimate | None = None
    pass_at: dict[int, Estimate] = field(default_factory=dict)
    steps: float | None = None
    prompt_tokens: float | None = None
    completion_tokens: float | None = None
    unparsed: float | None = None
    same_score_groups: float | None = None


@dataclass(frozen=True)
class Difference:
    """One run less another, task by task."""

    env: str
    difficulty: str
    tasks: int
    better: int
    worse: int
    score: Estimate
    success: Estimate


@dataclass(slots=True)
class _Task:
    rollouts: int = 0
    successes: int = 0
    total: float = 0.0
    lowest: float = 1.0
    highest: float = 0.0

    @property
    def score(self) -> float:
        return self.total / self.rollouts

    @property
    def success(self) -> float:
        return self.successes / self.rollouts


class Tally:
    """Adds up a run in one pass, keeping five numbers a task."""

    def __init__(self, run: Run) -> None:
        self._settings = run.info.settings
        self.versions = run.info.env_versions
        self.tasks: dict[Group, dict[str, _Task]] = defaultdict(lambda: defaultdict(_Task))
        self._counts: dict[Group, Counter[str]] = defaultdict(Counter)
        for episode in run.episodes():
            self._add(episode)
        for failure in run.failures():
            self._counts[failure.env, failure.difficulty]["failed"] += 1

    def rows(self) -> list[Row]:
        groups = [(env, difficulty) for env in self._settings.envs for difficulty in (*DIFFICULTIES, OWN)]
        return [self._row(group) for group in groups if group in self._counts]

    def _add(self, episode: Episode) -> None:
        group = episode.env, episode.difficulty
        if episode.ending == "nothing_to_do":
            self._counts[group]["nothing_to_do"] += 1
            return
        self._counts[group].update(
            episodes=1,
            steps=len(episode.steps),
            replies=episode.replies,
            unparsed=episode.unparsed,
            prompt_tokens=episode.prompt_tokens,
            completion_tokens=episode.completion_tokens,
        )
        task = self.tasks[group][episode.task_id]
        task.rollouts += 1
        task.successes += episode.success
        task.total += episode.score
        task.lowest, task.highest = min(task.lowest, episode.score), max(task.highest, episode.score)

    def _row(self, group: Group) -> Row:
        counts, tasks = self._counts[group], list(self.tasks[group].values())
        episodes = counts["episodes"]
        heading = (*group, len(tasks), episodes, counts["failed"], counts["nothing_to_do"])
        if not tasks:
            return Row(*heading)
        same = [task.highest - task.lowest < _SAME_SCORE for task in tasks if task.rollouts > 1]
        return Row(
            *heading,
            success=rate_over_tasks([task.success for task in tasks], episodes),
            score=mean_over_tasks([task.score for task in tasks]),
            pass_at=_pass_at(tasks, self._settings.rollouts),
            steps=counts["steps"] / episodes,
            prompt_tokens=counts["prompt_tokens"] / episodes,
            completion_tokens=counts["completion_tokens"] / episodes,
            unparsed=counts["unparsed"] / counts["replies"] if counts["replies"] else None,
            same_score_groups=sum(same) / len(same) if same else None,
        )


def _pass_at(tasks: list[_Task], rollouts: int) -> dict[int, Estimate]:
    """At each power of two and at `rollouts`, over the tasks that have that many episodes."""
    estimates = {}
    for k in sorted({rollouts, *(2**power for power in range(rollouts.bit_length()))}):
        if enough := [task for task in tasks if task.rollouts >= k]:
            chances = [pass_at_k(task.rollouts, task.successes, k) for task in enough]
            estimates[k] = rate_over_tasks(chances, sum(task.rollouts // k for task in enough))
    return estimates


def compare(baseline: Tally, other: Tally) -> list[Difference]:
    """`other` less `baseline`. Pairing by task takes the tasks' own spread out of the interval."""
    differences = []
    for row in other.rows():
        # Another version scores the same play differently.
        if baseline.versions.get(row.env) != other.versions.get(row.env):
            continue
        group = row.env, row.difficulty
        theirs: Mapping[str, _Task] = baseline.tasks.get(group, {})
        if pairs := [(theirs[name], task) for name, task in other.tasks[group].items() if name in theirs]:
            gains = [after.score - before.score for before, after in pairs]
            differences.append(
                Difference(
                    *group,
                    tasks=len(pairs),
                    better=sum(gain > _SAME_SCORE for gain in gains),
                    worse=sum(gain < -_SAME_SCORE for gain in gains),
                    score=mean_over_tasks(gains, lowest=-1),
                    success=mean_over_tasks([b.success - a.success for a, b in pairs], lowest=-1),
                )
            )
    return differences
