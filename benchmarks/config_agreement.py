"""How often our checks agree with docker-compose and the real trainers, on random mixes of settings.

python -m benchmarks.config_agreement compose|training COUNT SEED    lists each file on which they disagree
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import yaml

import truegym
from benchmarks.config_tools import docker_compose_files
from benchmarks.harness import Figure
from benchmarks.real_trainers import open_trainers

_PARTS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
# A file or folder, our errors, and the tool's.
Verdict = tuple[str, list[str], str]


def _draw_lines(rng: Random, parts: dict[str, list[Any]], count: int) -> list[str]:
    return [f"{key}: {rng.choice(parts[key])}" for key in rng.sample(list(parts), count)]


def _draw_compose_file(rng: Random, names: str, image_share: float) -> str:
    lines = ["services:"]
    for name in names:
        settings = _draw_lines(rng, _PARTS["service"], rng.randint(1, 2))
        settings += ["image: x"] * (rng.random() < image_share)
        others = rng.sample([other for other in "abc" if other != name], 1)
        lines += [f"  {name}:", *(f"    {line.replace('OTHER', others[0])}" for line in settings)]
    return "\n".join(lines) + "\n"


def _compare_compose(count: int, rng: Random) -> Iterator[Verdict]:
    env = truegym.make("config")
    for _ in range(count):
        files = {"compose.yaml": _draw_compose_file(rng, "abc", 0.97)}
        if rng.random() < 0.5:
            files["compose.override.yaml"] = _draw_compose_file(rng, rng.choice(["a", "ab", "d"]), 0.4)
        files[rng.choice(list(files))] += _PARTS["declarations"]
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            tasks = truegym.load_tasks("config", folder)
            ours = [error for task in tasks for error in env.reset(task=task).validation_errors]
        yield "---\n".join(files.values()), ours, docker_compose_files(files)


def _compare_training(count: int, rng: Random) -> Iterator[Verdict]:
    env = truegym.make("config")
    with open_trainers() as run:
        for _ in range(count):
            trainer = rng.choice(list(_PARTS["trainers"]))
            own = _PARTS["trainers"][trainer]
            lines = [f"model_name_or_path: example/tiny\noutput_dir: {trainer}"]
            lines += _draw_lines(rng, _PARTS["arguments"], rng.randint(2, 5))
            lines += _draw_lines(rng, own, min(len(own), rng.randint(2, 4)))
            text = "\n".join(lines) + "\n"
            yield text, env.reset(task={"config": text}).validation_errors, run(trainer, text)


_COMPARISONS = {"compose": _compare_compose, "training": _compare_training}


def _describe(verdict: Verdict) -> str:
    _, ours, theirs = verdict
    if ours:
        return "both refuse" if theirs else "only ours"
    return "only theirs" if theirs else "both accept"


def measure() -> Iterator[Figure]:
    for kind, compare in _COMPARISONS.items():
        outcomes = Counter(map(_describe, compare(300, Random(0))))
        share = (outcomes["both accept"] + outcomes["both refuse"]) / outcomes.total()
        yield Figure(f"{kind}: share of random files with the tool's verdict", share, str(dict(outcomes)))


if __name__ == "__main__":
    verdicts = list(_COMPARISONS[sys.argv[1]](int(sys.argv[2]), Random(int(sys.argv[3]))))
    for verdict in verdicts:
        if _describe(verdict).startswith("only"):
            print(f"{_describe(verdict)}: {verdict[1] or verdict[2]}\n{verdict[0]}")
    print(Counter(map(_describe, verdicts)))
