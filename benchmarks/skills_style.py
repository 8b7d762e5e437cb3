"""Whether `skills` pays for reuse and not for golf: mean scores of right answers that differ only in style.

- readable skills: those of `skills_readable.yaml`, each created once under a long name and then called.
- wordy skills: the same with each pattern's longest wording, which was written to differ, not to be short.
- readable code: the readable skills' code, sent afresh for every question.
- golf: no skills, and for each question the cheapest known code that passes; see `skills_golf.yaml`.

`python -m benchmarks.skills_style --chains N` changes the number of test chains per difficulty.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import yaml

from benchmarks.harness import Figure
from benchmarks.skills_scores import CachingEnvironment
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.agents import Actions, answer_with, create_skill, use_skill
from truegym.envs.skills.tasks.builtin.catalog import load_catalog
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.skills.templates import fill
from truegym.envs.spec import play

CHAINS = 16
GOLFED = yaml.safe_load(Path(__file__).with_name("skills_golf.yaml").read_text())
READABLE = yaml.safe_load(Path(__file__).with_name("skills_readable.yaml").read_text())
NAMES = {"a": "date", "b": "end_date", "c": "column", "d": "second_column", "f": "flag", "j": "other_group"}
NAMES |= {"k": "group", "n": "count", "p": "person", "r": "parent", "t": "threshold"}


def _name_params(question: Question) -> dict[str, str | int]:
    return {NAMES[letter]: value for letter, value in question.call.params.items()}


def _get_longest_wording(pattern: str) -> str:
    template = max(load_catalog().patterns[pattern].also_right, key=len)
    return fill(template, {letter: f"{{{name}}}" for letter, name in NAMES.items()})


def _build_skills(get_template: Callable[[str], str], env: CachingEnvironment) -> Actions:
    while question := env.world.question:
        name = f"answer_{question.call.name}_question"
        if name not in env.world.library:
            yield create_skill(name, get_template(question.call.name))
        yield use_skill(name, **_name_params(question))


def _golf(env: CachingEnvironment, question: Question) -> str:
    golfed = [fill(code, question.call.params) for code in GOLFED[question.call.name]]
    by_price = sorted([*golfed, *question.right_answers], key=env.world.bill.prices.price_code)
    return next(code for code in by_price if env.grade(code, question).correct)


def score_styles(difficulty: str, index: int) -> dict[str, float]:
    env, scores = CachingEnvironment(), {}
    styles = {
        "readable skills": partial(_build_skills, READABLE.get),
        "wordy skills": partial(_build_skills, _get_longest_wording),
        "readable code": answer_with(lambda q: fill(READABLE[q.call.name], _name_params(q))),
        "golf": answer_with(partial(_golf, env)),
    }
    for name, policy in styles.items():
        env.reset(split="test", index=index, difficulty=difficulty, skills={})
        play(env, policy)
        assert env.observation.success, (name, env.observation.task_id)
        scores[name] = env.observation.score
    return scores


def measure(chains: int = CHAINS) -> Iterator[Figure]:
    for difficulty in DIFFICULTIES:
        played = [score_styles(difficulty, index) for index in range(chains)]
        means = ", ".join(f"{name} {fmean(one[name] for one in played):.3f}" for name in played[0])
        leads = [one["readable skills"] - one["golf"] for one in played]
        detail = f"{means}; the smallest lead in {chains} chains is {min(leads):.3f}"
        yield Figure(f"{difficulty}: lead of readable skills over golf", fmean(leads), detail, at_least=0.05)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--chains", type=int, default=CHAINS)
    for figure in measure(parser.parse_args().chains):
        print(f"{figure.name}: {figure.value:.3f} ({figure.detail})", flush=True)
