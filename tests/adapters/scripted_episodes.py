"""100 episodes of scripted replies, some malformed, and the scores that `truegym eval` gives them.

Each trainer's test sends the same replies through the trainer's own classes, and must get the same scores.
"""

import json
import subprocess
import tempfile
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from tests.scripted_endpoint import says, scripted_endpoint
from tests.support import TRUEGYM, available
from truegym.core.llm.conversation import dump_action
from truegym.envs.spec import play

SPLIT, DIFFICULTY = "train", "easy"
# The first so many tasks of each environment.
COUNTS = {"algebra": 45, "config": 45, "skills": 10}
PROSE = "I am not sure what to do next."


@dataclass(frozen=True)
class Episode:
    env: str
    task_id: str
    # The first observation's text, which is different for each episode.
    opening: str
    # Raw text, as a model samples it. The episode is over after the last one, and no sooner.
    replies: tuple[str, ...]
    score: float | None = None


def load_episodes(calls_only=False):
    """With `calls_only`, replies are `<tool_call>` blocks of valid JSON until the model gives up in prose.

    That is for a trainer which parses calls itself, and ends a rollout at the first reply without one.
    """
    # `cache` would tell apart the ways to pass one argument, and evaluate the episodes for each.
    return _load_episodes(calls_only)


@cache
def _load_episodes(calls_only):
    episodes = [_write_script(env, i, calls_only) for env, count in COUNTS.items() for i in range(count)]
    assert len({episode.opening for episode in episodes}) == 100
    records = _evaluate(episodes)
    # Equal scores would prove little if they were all alike, or if no reply was malformed.
    scores = [record["score"] for record in records.values()]
    assert scores.count(0) >= 5 and scores.count(1) >= 5 and sum(0 < score < 1 for score in scores) >= 5
    assert sum(record["unparsed"] > 0 and record["success"] for record in records.values()) >= 20
    return tuple(
        replace(each, replies=each.replies[: record["replies"]], score=record["score"])
        for each in episodes
        for record in [records[each.task_id]]
    )


def write_reference_calls(task_id):
    """The reference's solution of a task, as replies."""
    spec = available(task_id.split("/")[0])
    tool = spec.environment.action_type.tool_name
    with spec.make() as env:
        env.reset(task_id=task_id, **spec.fresh_arguments)
        return [
            _list_replies(tool, dump_action(action), True)[0][0] for action, _ in play(env, spec.reference)
        ]


def write_episodes(path, calls_only=False):
    """As a JSON list of objects with the fields of `Episode`, for a program in another environment."""
    path.write_text(json.dumps([asdict(episode) for episode in load_episodes(calls_only)]))
    return path


def answer_from(episodes):
    """An entry for `scripted_endpoint`, which finds its place in a script from the request's history."""
    by_opening = {episode.opening: episode for episode in episodes}

    def answer(request):
        roles = [message["role"] for message in request.messages]
        episode = by_opening[request.messages[roles.index("user")]["content"]]
        return says(episode.replies[roles.count("assistant")])

    return answer


def _write_script(env, index, calls_only):
    spec, rng = available(env), Random(f"{env} {index}")
    tool = spec.environment.action_type.tool_name
    with spec.make() as environment:
        first = environment.reset(**spec.fresh_arguments, split=SPLIT, difficulty=DIFFICULTY, index=index)
        # Every fifth begins with a random action, and every third stops half way.
        taken = [spec.random_action(environment, rng)] if index % 5 == 4 else []
        if not (taken and environment.step(taken[0]).done):
            taken += [action for action, _ in play(environment, spec.reference)]
    actions = [dump_action(action) for action in (taken[: len(taken) // 2] if index % 3 == 2 else taken)]
    replies = []
    for fields in actions:
        right, wrong = _list_replies(tool, fields, calls_only)
        replies += [*rng.sample(wrong, rng.choice([0, 0, 1, 2])), rng.choice(right)]
    return Episode(env, first.task_id, first.render(), (*replies, PROSE, PROSE, PROSE))


def _list_replies(tool, fields, calls_only):
    """Ways to send the action, and ways to fail to."""

    def call(arguments):
        return f"<tool_call>\n{json.dumps({'name': tool, 'arguments': arguments})}\n</tool_call>"

    text = json.dumps(fields)
    right = [call(fields), f"<think>\nOne step at a time: ½ way → done.\n</think>\n\n{call(fields)}"]
    wrong = [call({"no_such_field": 1}), call(dict.fromkeys(fields, [[]]))]  # noqa: RUF024
    if not calls_only:
        right += [text, f"Next:\n```json\n{text}\n```"]
        wrong += [PROSE, '{"unfinished": ', f"<think>\nPerhaps {text}\n</think>\n\nLet me think again."]
    return right, wrong


def _evaluate(episodes):
    """The real command's record of each episode, by task id."""
    records = {}
    with (
        scripted_endpoint(answer_from(episodes), keep_requests=False) as endpoint,
        tempfile.TemporaryDirectory() as folder,
    ):
        for count in set(COUNTS.values()):
            envs, out = [env for env in COUNTS if COUNTS[env] == count], Path(folder, str(count))
            tasks = ["--split", SPLIT, "--difficulty", DIFFICULTY, "-n", str(count)]
            model = ["--model", "scripted", "--base-url", endpoint.url, "--history-tokens", "1000000"]
            command = [*TRUEGYM, "eval", *envs, *tasks, *model, "--concurrency", "2", "--out", out]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            lines = (out / "episodes.jsonl").read_bytes().splitlines()
            records |= {record["task_id"]: record for record in map(json.loads, lines)}
    return records
