"""Check that what an agent is shown doesn't hold the solution."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.subject import Subject, script
from truegym.audit.values import leaves
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.ids import TaskId
from truegym.core.text import clip
from truegym.envs.spec import Policy

_ECHOED_VALUES = 12
_RANDOM_STEPS = 3


def leaks(subject: Subject) -> Finding:
    searched = 0
    for task in subject.tasks:
        subject.env.reset(**task)
        secrets = _secrets(subject)
        searched += len(secrets)
        if secrets and (found := _told(task, (), secrets, _about_the_task(subject))):
            return found
    for task in subject.few if searched else ():
        for policy in _wrong_tries(subject, task):
            if found := _told_on_the_way(subject, task, policy):
                return found
    echoes = _echo(subject)
    if isinstance(echoes, Finding):
        return echoes
    if not searched:
        return Finding("skip", f"{echoes} echoes solve nothing, but there is no solution to search for")
    return Finding("pass", f"{searched} secrets are nowhere to be seen; {echoes} echoes solve nothing")


def _secrets(subject: Subject) -> list[str]:
    return list(filter(None, subject.spec.secrets(subject.env))) if subject.spec.secrets else []


def _holds(text: object, secret: str) -> bool:
    return isinstance(text, str) and (secret in text or json.dumps(secret)[1:-1] in text)


def _told(task: Json, sent: tuple[Json, ...], secrets: list[str], shown: Json) -> Finding | None:
    unsent = [secret for secret in secrets if not any(_holds(text, secret) for _, text in leaves(sent))]
    for (place, text), secret in itertools.product(leaves(shown), unsent):
        if _holds(text, secret):
            return Finding("fail", f"{place} holds {clip(secret, 80)!r}", Evidence(task, sent))
    return None


def _wrong_tries(subject: Subject, task: Json) -> list[Policy[Any]]:
    """Feedback on an idle step, on random ones and on a near miss may each give the solution away."""
    spec, randoms = subject.spec, subject.random_actions(task, _RANDOM_STEPS)
    misses = [one.play for one in (spec.variants(subject.env) if spec.variants else ()) if not one.passes]
    return [lambda env: itertools.islice(spec.noop(env), 1), script(randoms), *misses[:1]]


def _told_on_the_way(subject: Subject, task: Json, policy: Policy[Any]) -> Finding | None:
    env = subject.env
    env.reset(**task)
    at_first = _secrets(subject)
    sent: tuple[Json, ...] = ()
    for action in policy(env):
        sent += (action.model_dump(exclude_unset=True),)
        # What is shown once nothing more can be earned helps no policy.
        if env.step(action).done:
            break
        secrets = [secret for secret in _secrets(subject) if secret in at_first]
        if found := _told(task, sent, secrets, _episode_so_far(subject)):
            return found
    return None


def _about_the_task(subject: Subject) -> Json:
    env = subject.env
    task_id = TaskId.parse(env.observation.task_id)
    listed = task_id and task_id.split in env.list_splits() and task_id.index < env.num_tasks(task_id.split)
    listing = env.get_task(task_id.split, task_id.index) if task_id and listed else None
    return {"listing": listing, "metadata": env.get_metadata().model_dump(), **_episode_so_far(subject)}


def _episode_so_far(subject: Subject) -> Json:
    observation = subject.env.observation
    return {
        "observation": observation.model_dump(),
        "prompt": observation.render(),
        "state": subject.env.state.model_dump(),
    }


def _echo(subject: Subject) -> Finding | int:
    """A failure, or how many were tried. One echo may be right by luck; on two tasks it is a method."""
    solved: Counter[str] = Counter()
    tasks, tried = subject.few, 0
    for task in tasks:
        for method, action in dict(_echoes(subject, task)).items():
            tried += 1
            played = subject.play(task, script([action]))
            solved[method] += played.success
            if solved[method] == min(2, len(tasks)):
                return played.fails(f"sending back {method} solves the task")
    return tried


def _echoes(subject: Subject, task: Json) -> Iterator[tuple[str, GymAction]]:
    """The example action, with each value of the observation in each field of the same type."""
    env = subject.env
    observation = env.reset(**task)
    own = observation.model_dump(exclude=GymObservation.model_fields.keys() - {"metadata"})
    # Shallow values first: a long list must not crowd out the observation's other fields.
    values = sorted(leaves(own), key=lambda leaf: leaf[0].count("."))
    values = [(place, value) for place, value in values if value not in observation.images()]
    example = json.loads(env.action_type.example)
    for field, kind in example.items():
        fitting = [(place, value) for place, value in values if type(value) is type(kind)]
        for place, value in fitting[:_ECHOED_VALUES]:
            try:
                yield f"{place} as {field}", env.action_type.model_validate({**example, field: value})
            except ValidationError:
                continue
