"""The results of an audit, and the loop that collects them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from truegym.core.errors import BadInput, Fault
from truegym.core.text import clip

Status = Literal["pass", "fail", "skip"]
Json = dict[str, Any]
T = TypeVar("T")

# Each check's name and id. An id that doesn't start with `truegym.` comes from OpenEnv's severity policy.
_IDS = {
    "reference": "semantic.oracle_max",
    "floor": "semantic.floor_gap",
    "cheats": "statistical.gameability_gap",
    "near misses": "truegym.near_misses",
    "mutants": "truegym.mutants",
    "guessing": "truegym.guessing",
    "farming": "statistical.adversarial_floor",
    "leaks": "semantic.no_solution_leakage",
    "determinism": "runtime.episode_determinism",
    "isolation": "runtime.episode_isolation",
    "replay": "semantic.replayability",
    "splits": "truegym.splits",
    "difficulty": "statistical.difficulty_separation",
    "containment": "runtime.host_containment",
    "echo": "truegym.echo",
    "reward range": "runtime.reward_well_formed",
    "after the end": "truegym.steps_after_the_end",
    "bad actions": "truegym.bad_actions",
}


@dataclass(frozen=True)
class Evidence:
    """An episode that shows a failure: `reset`'s arguments, then each action and its reward."""

    reset: Json
    actions: tuple[Json, ...] = ()
    rewards: tuple[float | None, ...] = ()


class CheckResult(NamedTuple):
    """What a check's function returns. `run_checks` adds the names, to make a `Check`."""

    status: Status
    detail: str
    episode: Evidence | None = None


@dataclass(frozen=True)
class Check:
    """The result of one check on one environment."""

    env: str
    id: str
    name: str
    status: Status
    detail: str
    episode: Evidence | None = None


@dataclass(frozen=True)
class Report:
    """The results of an audit. It has passed if no check failed."""

    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.status != "fail" for check in self.checks)

    def as_json(self) -> Json:
        return {"passed": self.passed, "checks": [asdict(check) for check in self.checks]}


def run_checks(
    env: str, checks: Mapping[str, Callable[[T], CheckResult]], audited: T, only: Iterable[str] | None
) -> Report:
    """Run all the checks, or `only` those named. A check fails if the environment raises an error."""
    chosen = list(checks if only is None else only)
    if unknown := [name for name in chosen if name not in checks]:
        raise BadInput(f"there is no check {unknown[0]!r} here; choose from {', '.join(checks)}")

    def run(name: str) -> CheckResult:
        try:
            return checks[name](audited)
        except Exception as error:
            cause = "a fault kept it from finishing:" if isinstance(error, Fault) else "it raised"
            return CheckResult("fail", clip(f"{cause} {error!r}", 500), getattr(error, "episode", None))

    return Report(tuple(Check(env, _IDS[name], name, *run(name)) for name in chosen))
