"""The one score, as an OpenEnv rubric tree."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan

from truegym.core.errors import Fault
from truegym.core.upstream import Rubric

REWARD_RANGE = (-0.5, 1.0)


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


class _Node(Rubric):
    def __call__(self, action: object, observation: object) -> float:
        if self._forward_hooks or self._forward_pre_hooks:
            return float(super().__call__(action, observation))
        # OpenEnv's dispatch between sync and async costs more than a cheap environment's rules.
        value = vars(self)["last_score"] = self.forward(action, observation)
        return value


class _Part(_Node):
    def __init__(self, read: Callable[[], float]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._read = read

    def forward(self, action: object, observation: object) -> float:
        return self._read()


class ScoreRubric(_Node):
    """0.8 + 0.2 × quality when solved, else 0.5 × progress. Its children hold the three parts."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        verdicts = self._latest = [Verdict()]
        self.success = _Part(lambda: float(verdicts[0].success))
        self.progress = _Part(lambda: _clamped(verdicts[0].progress))
        self.quality = _Part(lambda: _clamped(verdicts[0].quality))

    def score(self, verdict: Verdict, action: object = None) -> float:
        """The score of `verdict`, which the tree then describes until the next one."""
        self._latest[0] = verdict
        return self(action, verdict)

    def forward(self, action: object, observation: object) -> float:
        progress = self.progress(action, observation)
        quality = self.quality(action, observation)
        return 0.8 + 0.2 * quality if self.success(action, observation) else 0.5 * progress
