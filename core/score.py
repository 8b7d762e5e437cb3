"""The one score, as an OpenEnv rubric tree."""

from dataclasses import dataclass
from math import isnan

from truegym.core.errors import Fault
from truegym.core.upstream import Rubric


@dataclass(frozen=True, slots=True)
class Verdict:
    """An environment's whole say in the score. Success ends the episode; so does `finished`."""

    success: bool = False
    progress: float = 0.0
    quality: float = 1.0
    finished: bool = False


def _clamped(share: float) -> float:
    if isnan(share):
        raise Fault("the environment judged an episode as NaN")
    return 0.0 if share < 0 else 1.0 if share > 1 else float(share)


def _formula(success: float, progress: float, quality: float) -> float:
    return 0.8 + 0.2 * quality if success else 0.5 * progress


class _Part(Rubric):
    """It gives what the environment judged last, which no observation holds."""

    def forward(self, action: object, observation: object) -> float:
        return self.last_score or 0.0


class ScoreRubric(Rubric):
    """0.8 + 0.2 × quality when solved, else 0.5 × progress. Its children hold the three parts."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.success, self.progress, self.quality = _Part(), _Part(), _Part()  # type: ignore[no-untyped-call]
        self._nodes = [vars(node) for node in (self, self.success, self.progress, self.quality)]

    def score(self, verdict: Verdict, action: object = None) -> float:
        """The score of `verdict`, which the tree then describes until the next one."""
        parts = float(verdict.success), _clamped(verdict.progress), _clamped(verdict.quality)
        score, hooked = _formula(*parts), False
        # OpenEnv's dispatch costs more than a cheap environment's rules, and only hooks need it.
        for node, value in zip(self._nodes, (score, *parts), strict=True):
            node["last_score"] = value
            hooked = hooked or node["_forward_hooks"] or node["_forward_pre_hooks"]
        return float(self(action, verdict)) if hooked else score

    def forward(self, action: object, observation: object) -> float:
        return _formula(*(part(action, observation) for part in (self.success, self.progress, self.quality)))
