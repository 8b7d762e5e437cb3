"""The widely used reward for Rust tasks, kept for comparison. It pays 0.8 for `todo!()`."""

from truegym.envs.rust.grading import Grade
from truegym.envs.rust.models import RewardBreakdown

_WEIGHTS = {"compilation": 0.4, "correctness": 0.2, "coverage": 0.2, "elegance": 0.1, "efficiency": 0.1}
_BASELINE_MS = 100.0


def breakdown(grade: Grade, baseline_ms: float | None) -> RewardBreakdown:
    if not grade.compiled:
        return RewardBreakdown()
    penalty = min(0.2, 0.02 * grade.rustc_warnings)
    speed = min(1.0, (baseline_ms or _BASELINE_MS) / max(grade.seconds * 1000, 1e-6))
    return RewardBreakdown(
        compilation=1 - min(0.4, 0.05 * grade.rustc_warnings),
        correctness=grade.correctness,
        coverage=grade.coverage,
        elegance=max(0.0, elegance(grade.code) - penalty),
        efficiency=max(0.0, speed - penalty),
    )


def reward(parts: RewardBreakdown) -> float:
    return float(sum(weight * getattr(parts, name) for name, weight in _WEIGHTS.items()))


def elegance(code: str) -> float:
    """Read from the text, comments and strings included."""
    long_lines = sum(len(line) > 100 for line in code.splitlines())
    lost = min(0.45, 0.15 * code.count(".unwrap()")) + min(0.15, 0.05 * code.count(".expect("))
    lost += min(0.2, 0.05 * long_lines) + 0.2 * ("unsafe" in code)
    gained = 0.1 * ("?" in code) + 0.05 * ("match" in code) + 0.05 * ("///" in code)
    return min(1.0, max(0.0, 1 - lost + gained))
