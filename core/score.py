"""The one score, as an OpenEnv rubric tree."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan

from openenv.core.rubrics.base import Rubric

from truegym.core.errors import Fault


@dataclass(frozen=True, slots=True)
class Verdict:
    """All that an environment contributes to the score. Success ends the episode; so does `finished`."""

    success: bool = False
    progress: float = 0.0
    quality: float = 1.0
    finished: bool = False


def _clamp(share: float) -> float:
    if isnan(share):
        raise Fault("the environment judged an episode as NaN")
    return 0.0 if share < 0 else 1.0 if share > 1 else float(share)


def _compute_score(success: float, progress: float, quality: float) -> float:
    return 0.8 + 0.2 * quality if success else 0.5 * progress


class _Node(Rubric):
    """A rubric that remembers whether anyone has registered a hook on it."""

    has_hooks = False

    def register_forward_hook(self, hook: Callable[..., None]) -> None:
        super().register_forward_hook(hook)
        self.has_hooks = True

    def register_forward_pre_hook(self, hook: Callable[..., None]) -> None:
        super().register_forward_pre_hook(hook)
        self.has_hooks = True


class _Part(_Node):
    """Returns the value from the environment's last verdict, which no observation holds."""

    def forward(self, action: object, observation: object) -> float:
        return self.last_score or 0.0


class ScoreRubric(_Node):
    """0.8 + 0.2 × quality when solved, else 0.5 × progress. Its children hold the three parts."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.success, self.progress, self.quality = _Part(), _Part(), _Part()  # type: ignore[no-untyped-call]
        self._nodes = (self, self.success, self.progress, self.quality)

    def score(self, verdict: Verdict, action: object = None) -> float:
        """The score of `verdict`, which the tree then describes until the next one."""
        parts = float(verdict.success), _clamp(verdict.progress), _clamp(verdict.quality)
        score, has_hooks = _compute_score(*parts), False
        # OpenEnv's `__setattr__` and `__call__` cost more than a cheap environment's whole step.
        # Only hooks need the call.
        for node, value in zip(self._nodes, (score, *parts), strict=True):
            node.__dict__["last_score"] = value
            has_hooks = has_hooks or node.has_hooks
        return float(self(action, verdict)) if has_hooks else score

    def forward(self, action: object, observation: object) -> float:
        return _compute_score(
            *(part(action, observation) for part in (self.success, self.progress, self.quality))
        )
