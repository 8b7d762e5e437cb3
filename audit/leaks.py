"""Check that nothing an agent is shown contains the solution."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from truegym.audit.audited_env import AuditedEnv, as_policy, dump_own_fields
from truegym.audit.json_leaves import walk_leaves
from truegym.audit.results import CheckResult, Evidence, Json
from truegym.core.messages import GymAction
from truegym.core.tasks.ids import TaskId
from truegym.core.text import clip
from truegym.envs.spec import AnyEnvironment, Policy

_MAX_ECHOES_PER_FIELD = 12
_RANDOM_STEPS = 3


def check_leaks(audited: AuditedEnv) -> CheckResult:
    """No secret is shown, and no echo (an action that sends back an observed value) solves a task."""
    searched = 0
    for task in audited.tasks:
        audited.env.reset(**task)
        secrets = _list_secrets(audited)
        searched += len(secrets)
        if secrets and (failure := _find_secret(task, (), secrets, _dump_task(audited.env))):
            return failure
    for task in audited.few_tasks if searched else ():
        for policy in _list_wrong_policies(audited, task):
            if failure := _find_secret_in_feedback(audited, task, policy):
                return failure
    echoes = _try_echoes(audited)
    if isinstance(echoes, CheckResult):
        return echoes
    if not searched:
        return CheckResult("skip", f"{echoes} echoes solve nothing, but there is no solution to search for")
    few = f"on {len(audited.few_tasks)} of the tasks, feedback shows none and {echoes} echoes solve nothing"
    return CheckResult("pass", f"none of {searched} secrets is shown; {few}")


def _list_secrets(audited: AuditedEnv) -> list[str]:
    return list(filter(None, audited.spec.secrets(audited.env))) if audited.spec.secrets else []


def _has_secret(text: object, secret: str) -> bool:
    return isinstance(text, str) and (secret in text or json.dumps(secret)[1:-1] in text)


def _find_secret(task: Json, sent: tuple[Json, ...], secrets: list[str], shown: Json) -> CheckResult | None:
    """Fail if `shown` contains a secret that the agent did not send itself."""
    unsent = [one for one in secrets if not any(_has_secret(text, one) for _, text in walk_leaves(sent))]
    for (path, text), secret in itertools.product(walk_leaves(shown), unsent):
        if _has_secret(text, secret):
            return CheckResult("fail", f"{path} holds {clip(secret, 80)!r}", Evidence(task, sent))
    return None


def _list_wrong_policies(audited: AuditedEnv, task: Json) -> list[Policy[Any]]:
    """An idle step, random steps and a near miss: the feedback on each could give the solution away."""
    spec, random_actions = audited.spec, audited.draw_random_actions(task, _RANDOM_STEPS)
    misses = [one.play for one in (spec.variants(audited.env) if spec.variants else ()) if not one.passes]
    return [lambda env: itertools.islice(spec.noop(env), 1), as_policy(random_actions), *misses[:1]]


def _find_secret_in_feedback(audited: AuditedEnv, task: Json, policy: Policy[Any]) -> CheckResult | None:
    env = audited.env
    env.reset(**task)
    initial_secrets = _list_secrets(audited)
    sent: tuple[Json, ...] = ()
    for action in policy(env):
        sent += (action.model_dump(exclude_unset=True),)
        # A solution that is shown after the episode has ended can't help a policy.
        if env.step(action).done:
            break
        secrets = [secret for secret in _list_secrets(audited) if secret in initial_secrets]
        if failure := _find_secret(task, sent, secrets, _dump_episode(env)):
            return failure
    return None


def _dump_task(env: AnyEnvironment) -> Json:
    """Everything that an agent can read at the start, the task's listing and the metadata included."""
    task_id = TaskId.parse(env.observation.task_id)
    listed = task_id and task_id.split in env.list_splits() and task_id.index < env.num_tasks(task_id.split)
    listing = env.get_task(task_id.split, task_id.index) if task_id and listed else None
    return {"listing": listing, "metadata": env.get_metadata().model_dump(), **_dump_episode(env)}


def _dump_episode(env: AnyEnvironment) -> Json:
    latest = env.observation
    return {"observation": latest.model_dump(), "prompt": latest.render(), "state": env.state.model_dump()}


def _try_echoes(audited: AuditedEnv) -> CheckResult | int:
    """Return a failure, or the number of echoes tried. One success may be luck, so it takes two tasks."""
    solved: Counter[str] = Counter()
    tasks, tried = audited.few_tasks, 0
    for task in tasks:
        for label, action in dict(_build_echoes(audited.env, task)).items():
            tried += 1
            trace = audited.play_actions(task, [action])
            solved[label] += trace.success
            if solved[label] == min(2, len(tasks)):
                return trace.as_failure(f"sending back {label} solves the task")
    return tried


def _build_echoes(env: AnyEnvironment, task: Json) -> Iterator[tuple[str, GymAction]]:
    """Copies of the example action, each with one field set to an observed value of the same type."""
    observation = env.reset(**task)
    # Shallow values come first, so that a long list doesn't crowd out the observation's other fields.
    values = sorted(walk_leaves(dump_own_fields(observation)), key=lambda leaf: leaf[0].count("."))
    values = [(path, value) for path, value in values if value not in observation.images()]
    example = json.loads(env.action_type.example)
    for field, sample in example.items():
        same_type = [(path, value) for path, value in values if type(value) is type(sample)]
        for path, value in same_type[:_MAX_ECHOES_PER_FIELD]:
            try:
                yield f"{path} as {field}", env.action_type.model_validate({**example, field: value})
            except ValidationError:
                continue
