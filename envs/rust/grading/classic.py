"""The weighted reward of `rubric="classic"`, kept for comparison. It pays 0.8 for `todo!()`."""

from truegym.envs.rust.grading.problem import Trial
from truegym.envs.rust.models import RewardBreakdown

_WEIGHTS = {"compilation": 0.4, "correctness": 0.2, "coverage": 0.2, "elegance": 0.1, "efficiency": 0.1}
_BASELINE_MS = 100.0


def rescore(parts: RewardBreakdown, code: str, trial: Trial, baseline_ms: float | None) -> RewardBreakdown:
    """Return the classic parts for code that compiled, given its `parts` under the default rubric."""
    warnings = sum(not warning.code.startswith("clippy::") for warning in trial.compiled.warnings)
    penalty = min(0.2, 0.02 * warnings)
    speed = min(1.0, (baseline_ms or _BASELINE_MS) / max(trial.seconds * 1000, 1e-6))
    return RewardBreakdown(
        compilation=1 - min(0.4, 0.05 * warnings),
        correctness=parts.correctness,
        coverage=parts.coverage,
        elegance=max(0.0, _score_elegance(code) - penalty),
        efficiency=max(0.0, speed - penalty),
    )


def weigh_parts(parts: RewardBreakdown) -> float:
    return float(sum(weight * getattr(parts, name) for name, weight in _WEIGHTS.items()))


def _score_elegance(code: str) -> float:
    """Search the code as plain text, including its comments and strings."""
    long_lines = sum(len(line) > 100 for line in code.splitlines())
    lost = min(0.45, 0.15 * code.count(".unwrap()")) + min(0.15, 0.05 * code.count(".expect("))
    lost += min(0.2, 0.05 * long_lines) + 0.2 * ("unsafe" in code)
    gained = 0.1 * ("?" in code) + 0.05 * ("match" in code) + 0.05 * ("///" in code)
    return min(1.0, max(0.0, 1 - lost + gained))
