"""Check that what an agent is shown doesn't hold the solution."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator

from pydantic import ValidationError

from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.subject import Subject, script
from truegym.audit.values import leaves
from truegym.core.messages import GymAction, GymObservation
from truegym.core.task_ids import TaskId
from truegym.core.text import clip

_ECHOED_VALUES = 12


def leaks(subject: Subject) -> Finding:
    searched = 0
    for task in subject.tasks:
        if subject.spec.secrets is None:
            break
        subject.env.reset(**task)
        secrets = [secret for secret in subject.spec.secrets(subject.env) if secret]
        searched += len(secrets)
        for sent, shown in _shown(subject):
            for place, text in leaves(shown):
                if isinstance(text, str) and (found := next((s for s in secrets if _holds(text, s)), None)):
                    return Finding("fail", f"{place} holds {clip(found, 80)!r}", Evidence(task, sent))
    return _echo(subject, f"{searched} secrets are nowhere to be seen" if searched else "no secret is named")


def _holds(text: str, secret: str) -> bool:
    return secret in text or json.dumps(secret)[1:-1] in text


def _shown(subject: Subject) -> Iterator[tuple[tuple[Json, ...], Json]]:
    """All that a client can read, at the start and after a wasted step, with the actions sent."""
    env = subject.env
    task_id = TaskId.parse(env.observation.task_id)
    listed = task_id and task_id.split in env.list_splits() and task_id.index < env.num_tasks(task_id.split)
    listing = env.get_task(task_id.split, task_id.index) if task_id and listed else None
    yield (), {"listing": listing, "metadata": env.get_metadata().model_dump(), **_episode_so_far(subject)}
    for action in itertools.islice(subject.spec.noop(env), 1):
        env.step(action)
        yield (action.model_dump(exclude_unset=True),), _episode_so_far(subject)


def _episode_so_far(subject: Subject) -> Json:
    observation = subject.env.observation
    return {
        "observation": observation.model_dump(),
        "prompt": observation.render(),
        "state": subject.env.state.model_dump(),
    }


def _echo(subject: Subject, so_far: str) -> Finding:
    """One echo may be right by luck. One that solves two tasks, or the only one, is a method."""
    solved: Counter[str] = Counter()
    tasks, tried = subject.few, 0
    for task in tasks:
        for method, action in dict(_echoes(subject, task)).items():
            tried += 1
            played = subject.play(task, script([action]))
            solved[method] += played.success
            if solved[method] == min(2, len(tasks)):
                return played.fails(f"sending back {method} solves the task")
    if not tried and not subject.spec.secrets:
        return Finding("skip", "no secret is named, and no value fits an action")
    return Finding("pass", f"{so_far}; {tried} echoes solve nothing")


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
