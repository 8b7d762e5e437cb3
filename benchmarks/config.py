"""What a step and a reset of `config` cost, compared with parsing and dumping the file with PyYAML."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

import yaml

from benchmarks.harness import Figure, side_by_side
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.models import ConfigAction

DEPLOYMENT = Path(__file__).parent.parent / "tests/envs/config/data/deployment-60-lines.yaml"


def _make_pyyaml_step(text: str) -> Callable[[], object]:
    """Load, change, dump, and load again to check. It validates nothing, and loses the comments."""

    def step() -> object:
        config = yaml.safe_load(text)
        config["spec"]["replicas"] = 4
        return yaml.safe_load(yaml.safe_dump(config, sort_keys=False))

    return step


def _make_our_step(text: str, path: str, as_value: Callable[[int], object] = int) -> Callable[[], object]:
    """A whole `env.step`, in a file with a bug to report. Each call writes a text never seen before."""
    env = ConfigEnvironment()
    env.reset(task={"config": text.replace("memory: 512Mi", "memory: 512mb", 1)})
    start = env.snapshot()
    counts = itertools.count(4)

    def step() -> object:
        if env.snapshot().done:
            env.restore(start)
        observation = env.step(ConfigAction(operation="edit", path=path, value=as_value(next(counts))))
        assert observation.error is None and observation.validation_errors
        return observation

    return step


def _make_reset(difficulty: str) -> Callable[[], object]:
    env, seeds = ConfigEnvironment(), itertools.count()
    for seed in range(1000, 1060):  # schemas and templates are compiled on first use
        env.reset(seed=seed, difficulty=difficulty)
    return lambda: env.reset(seed=next(seeds), difficulty=difficulty)


def measure() -> Iterator[Figure]:
    text = DEPLOYMENT.read_text(encoding="utf-8")
    tenfold = "---\n".join(text.replace("web", f"web{number}") for number in range(10))
    pyyaml, ours, reshaping, large, reset, expert = side_by_side(
        _make_pyyaml_step(text),
        _make_our_step(text, "spec.replicas"),
        _make_our_step(
            text, "metadata.annotations", lambda count: {"revision": f"r{count}"} if count % 2 else {}
        ),
        _make_our_step(tenfold, "5.spec.replicas"),
        _make_reset("normal"),
        _make_reset("expert"),
        calls=60,
    )

    def compare(other: float, name: str) -> str:
        return f"{name} {other * 1e3:.2f} ms, our step {ours * 1e3:.2f} ms"

    yield Figure(
        "edit step, times as fast as PyYAML's parse and dump",
        pyyaml / ours,
        compare(pyyaml, "PyYAML"),
        at_least=20,
    )
    yield Figure(
        "edit step that adds or drops a key, times as fast as PyYAML's parse and dump",
        pyyaml / reshaping,
        f"PyYAML {pyyaml * 1e3:.2f} ms, our step {reshaping * 1e3:.2f} ms",
    )
    yield Figure(
        "step on a file ten times the size, in steps", large / ours, compare(large, "large"), at_most=12
    )
    yield Figure("generated reset, in steps", reset / ours, compare(reset, "reset"), at_most=20)
    yield Figure("generated reset at expert, in steps", expert / ours, compare(expert, "reset"))
