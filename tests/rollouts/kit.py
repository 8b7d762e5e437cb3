"""Shared by the tests of runs: the command line in this process, and agents for the toy environment."""

import contextlib
import io
import json
import os
import re
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from tests.scripted_endpoint import says
from tests.toy_env import BREAKS_THE_RULES
from truegym.cli.main import main

MODEL_VARIABLES = ("MODEL_NAME", "API_BASE_URL", "OPENAI_BASE_URL", "API_KEY", "OPENAI_API_KEY", "HF_TOKEN")
HERE = "tests.rollouts.kit"


@dataclass(frozen=True)
class Exit:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)["results"]


def truegym(*arguments, status=0):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["truegym", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as ended:
            result = Exit(ended.code or 0, out.getvalue(), err.getvalue())
    assert result.status == status, result.err
    return result


def eval_model(endpoint, *arguments, env="toy", out="run", status=0):
    where = ["--model", "scripted", "--base-url", endpoint.url, "--out", out]
    return truegym("eval", env, "-n", 1, "--json", *where, *arguments, status=status)


def lines(run):
    """A run's stored episodes, byte for byte, in an order that doesn't depend on threads."""
    return sorted((Path(run) / "episodes.jsonl").read_bytes().splitlines())


def episodes(run):
    return sorted(map(json.loads, lines(run)), key=lambda episode: episode["number"])


def best_action(request):
    shown = next(m["content"] for m in reversed(request.messages) if "target: " in m["content"])
    count, target = (int(re.search(rf"{name}: (-?\d+)", shown)[1]) for name in ("count", "target"))
    return {"add": min(3, target - count)}


def solves(request):
    return says(json.dumps(best_action(request)))


def by_ones(observation):
    return {"add": 1}


def in_words(observation):
    return f'I will add. {{"add": {min(3, observation.target - observation.count)}}}'


def in_broken_words(observation):
    return "Half an emoji: \ud83d " + in_words(observation)


def first_sends_half_a_character(observation):
    is_first = not observation.step_count and not observation.error
    return '{"add": 1, "note": "\\ud83d"}' if is_first else in_words(observation)


def breaks_on_odd_tasks(observation):
    return {"add": BREAKS_THE_RULES if int(observation.task_id[-1]) % 2 else 1}


class GivesUpAfterTwo:
    def __init__(self):
        self.answers = iter([{"add": 1}, {"add": 1}])

    def __call__(self, observation):
        return next(self.answers, None)


def slowly(observation):
    """Logs each episode's start to a file, and plays each task differently."""
    if observation.step_count == 0:
        with open("starts", "a") as starts:
            starts.write(observation.task_id + "\n")
    time.sleep(0.004)
    return {"add": (observation.count * 7 + observation.step_count) % 5 - 1}


def kills_its_worker_once(observation):
    marker = Path(os.environ["KILL_MARKER"])
    if observation.task_id.endswith("/5") and observation.step_count == 2 and not marker.exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return by_ones(observation)
