"""Summarize a run by environment and difficulty, and compare two runs on the tasks that they share."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from truegym.core.tasks.levels import get_level
from truegym.rollouts.analysis.statistics import Estimate, estimate_mean, estimate_pass_at_k, estimate_rate
from truegym.rollouts.schedule import OWN
from truegym.rollouts.store.records import EpisodeRecord
from truegym.rollouts.store.run_folder import RunFolder

_EPSILON = 1e-9

Group = tuple[str, str]
"""An environment and a difficulty."""


@dataclass(frozen=True)
class ResultRow:
    """Steps and tokens are means per episode. A value is None if there is no episode to compute it from."""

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
class PairedDifference:
    """One run's results minus another's, task by task."""

    env: str
    difficulty: str
    tasks: int
    better: int
    worse: int
    score: Estimate
    success: Estimate


@dataclass(slots=True)
class _TaskTotals:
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


class RunSummary:
    """Adds up a run in one pass, keeping only five numbers per task."""

    def __init__(self, run: RunFolder) -> None:
        self._settings = run.info.settings
        self.versions = run.info.env_versions
        self.tasks: dict[Group, dict[str, _TaskTotals]] = defaultdict(lambda: defaultdict(_TaskTotals))
        self._counts: dict[Group, Counter[str]] = defaultdict(Counter)
        for episode in run.read_episodes():
            self._add(episode)
        for failure in run.read_failures():
            self._counts[failure.env, failure.difficulty]["failed"] += 1

    def build_rows(self) -> list[ResultRow]:
        difficulties = [*map(str, sorted(set(self._settings.difficulties), key=get_level)), OWN]
        groups = [(env, difficulty) for env in self._settings.envs for difficulty in difficulties]
        return [self._build_row(group) for group in groups if group in self._counts]

    def _add(self, episode: EpisodeRecord) -> None:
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

    def _build_row(self, group: Group) -> ResultRow:
        counts, tasks = self._counts[group], list(self.tasks[group].values())
        episodes = counts["episodes"]
        counted = (*group, len(tasks), episodes, counts["failed"], counts["nothing_to_do"])
        if not tasks:
            return ResultRow(*counted)
        same = [task.highest - task.lowest < _EPSILON for task in tasks if task.rollouts > 1]
        return ResultRow(
            *counted,
            success=estimate_rate([task.success for task in tasks], episodes),
            score=estimate_mean([task.score for task in tasks]),
            pass_at=_estimate_pass_curve(tasks, self._settings.rollouts),
            steps=counts["steps"] / episodes,
            prompt_tokens=counts["prompt_tokens"] / episodes,
            completion_tokens=counts["completion_tokens"] / episodes,
            unparsed=counts["unparsed"] / counts["replies"] if counts["replies"] else None,
            same_score_groups=sum(same) / len(same) if same else None,
        )


def _estimate_pass_curve(tasks: list[_TaskTotals], rollouts: int) -> dict[int, Estimate]:
    """pass@k for each power of two and for `rollouts`, over the tasks that have at least k episodes."""
    estimates = {}
    for k in sorted({rollouts, *(2**power for power in range(rollouts.bit_length()))}):
        if enough := [task for task in tasks if task.rollouts >= k]:
            chances = [estimate_pass_at_k(task.rollouts, task.successes, k) for task in enough]
            estimates[k] = estimate_rate(chances, sum(task.rollouts // k for task in enough))
    return estimates


def compare(baseline: RunSummary, other: RunSummary) -> list[PairedDifference]:
    """`other` minus `baseline`. Pairing by task removes the variance between tasks from the interval."""
    differences = []
    for row in other.build_rows():
        # Different versions may score the same actions differently.
        if baseline.versions.get(row.env) != other.versions.get(row.env):
            continue
        group = row.env, row.difficulty
        theirs = baseline.tasks.get(group, {})
        if pairs := [(theirs[name], task) for name, task in other.tasks[group].items() if name in theirs]:
            gains = [after.score - before.score for before, after in pairs]
            differences.append(
                PairedDifference(
                    *group,
                    tasks=len(pairs),
                    better=sum(gain > _EPSILON for gain in gains),
                    worse=sum(gain < -_EPSILON for gain in gains),
                    score=estimate_mean(gains, lowest=-1),
                    success=estimate_mean([b.success - a.success for a, b in pairs], lowest=-1),
                )
            )
    return differences
