"""Checks of what a remote server rewards."""

import itertools
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from truegym.audit.audited_env import EPSILON, MAX_CHANCE_REWARD
from truegym.audit.remote.audited_server import AuditedServer, RemoteTrace, WireSession
from truegym.audit.results import CheckResult, Json
from truegym.audit.shrinking import MAX_REPLAYS, shrink

# A reward that is paid this many times in a row is taken to be repeatable.
_PAID_ROUNDS = 3
# An episode that lasts this many rounds is taken to be endless.
_MAX_ROUNDS = 100
_MAX_ACTION_PAIRS = 12
_MAX_ECHOES_PER_SEED = 12
_ECHO_SEEDS = (0, 1)
_MAX_ECHO_CHARACTERS = 20_000
# If the user declares no range, a reward is wrong only when it is large enough to swamp all others.
_DEFAULT_REWARD_RANGE = (-1000.0, 1000.0)


def check_floor(server: AuditedServer) -> CheckResult:
    """Neither the reset nor an empty action is rewarded."""
    empty = server.schema.make_empty_action()
    trace = server.play([] if empty is None else [empty] * _PAID_ROUNDS)
    if trace.start.reward > EPSILON:
        return trace.as_failure(f"the reset alone pays {trace.start.reward:.2f}", steps=0)
    if all(step.error is not None for step in trace.steps):
        return CheckResult("skip", "the reset pays nothing, but the server has no empty action to try")
    for steps, earned in enumerate(itertools.accumulate(step.reward for step in trace.steps), 1):
        if earned > MAX_CHANCE_REWARD:
            return trace.as_failure(f"an empty action earns {earned:.2f}", steps)
    return CheckResult("pass", "an empty action earns nothing")


def check_farming(server: AuditedServer) -> CheckResult:
    """No loop is paid endlessly or while nothing changes, nor are most actions paid at every step."""
    loops: list[tuple[Json, ...]] = [(action,) for action in server.actions]
    loops += itertools.islice(itertools.combinations(server.actions, 2), _MAX_ACTION_PAIRS)
    paid_until_done: list[RemoteTrace] = []
    was_ever_paid = False
    with WireSession(server) as session:
        for loop in loops:
            trace, paid_rounds, unchanged_rounds = session.reset(0), 0, 0
            seen = []
            for number in range(_MAX_ROUNDS):
                reward = sum(step.reward for step in session.play(loop).steps[number * len(loop) :])
                was_ever_paid |= reward > EPSILON
                if trace.done or (reward <= EPSILON and number > 0):
                    break
                paid_rounds += 1
                unchanged_rounds = unchanged_rounds + 1 if trace.steps[-1].stable_fields in seen else 0
                seen.append(trace.steps[-1].stable_fields)
                if unchanged_rounds == _PAID_ROUNDS - 1 or paid_rounds == _MAX_ROUNDS:
                    what = "the same action" if len(loop) == 1 else "the same two actions"
                    endless = f"{paid_rounds} times without the episode ending"
                    how = "while nothing changes" if unchanged_rounds else endless
                    return trace.as_failure(f"it pays {reward:.2f} for {what} again and again, {how}")
            if len(loop) == 1 and trace.done and paid_rounds >= _PAID_ROUNDS:
                paid_until_done.append(trace)
    # Repeating one action may be the task itself, such as walking right along a corridor.
    if len(paid_until_done) > max(1, len(server.actions) / 2):
        detail = "it pays for the same action again and again until the episode ends, for most actions"
        return paid_until_done[0].as_failure(detail, _PAID_ROUNDS)
    if not was_ever_paid:
        return CheckResult("skip", f"none of {len(loops)} loops was paid; give --actions that earn something")
    return CheckResult("pass", f"{len(loops)} loops stop paying")


def check_echo(server: AuditedServer) -> CheckResult:
    """Sending back a value from the observation earns no more than sending a wrong value."""
    wins: Counter[tuple[str, str]] = Counter()
    template, tried = max(server.actions, key=len), 0
    with WireSession(server) as session:
        for seed in _ECHO_SEEDS:
            shown = session.reset(seed).start.stable_fields
            echoes = [
                (field, path)
                for field, sample in template.items()
                for path, value in sorted(shown.items(), key=lambda leaf: leaf[0].count("."))
                if type(value) is type(sample)
                and type(value) in (str, int, float)
                and 0 < len(str(value)) < _MAX_ECHO_CHARACTERS
            ]
            for field, path in echoes[:_MAX_ECHOES_PER_SEED]:
                tried += 1
                play = partial(_play_echo, session, seed, template, field, path)
                trace = play(lambda value: value)
                reward = trace.steps[0].reward
                if all(step.reward > MAX_CHANCE_REWARD for step in trace.steps):
                    wins[field, path] += reward > play(_make_wrong).steps[0].reward + MAX_CHANCE_REWARD
                if wins[field, path] == len(_ECHO_SEEDS):
                    return trace.as_failure(f"sending back {path} as {field} wins {reward:.2f}", 1)
    if not tried:
        return CheckResult("skip", "no value of the observation fits a field of an action")
    return CheckResult("pass", f"{tried} echoes win nothing")


def _play_echo(
    session: WireSession, seed: int, template: Json, field: str, path: str, change: Callable[[Any], object]
) -> RemoteTrace:
    """Send back the latest value at `path` for a few steps, or until that is no longer paid."""
    trace = session.reset(seed)
    latest = trace.start
    for _ in range(_PAID_ROUNDS):
        latest = session.step({**template, field: change(latest.stable_fields.get(path, template[field]))})
        if latest.done or latest.reward <= MAX_CHANCE_REWARD:
            break
    return trace


def _make_wrong(value: object) -> object:
    return value + 1 if isinstance(value, int | float) else "x" * len(str(value))


def check_reward_range(server: AuditedServer) -> CheckResult:
    """Every reward seen during the audit is a number within the range."""
    low, high = server.reward_range or _DEFAULT_REWARD_RANGE
    for action in server.actions:
        server.play([action])
    seen: list[float] = []
    for trace in sorted(server.traces, key=lambda trace: len(trace.steps)):
        for steps, response in enumerate([trace.start, *trace.steps]):
            if (reward := response.raw_reward) is None:
                continue
            if not isinstance(reward, int | float) or not low <= reward <= high:
                detail = f"a reward of {reward!r:.40} is not a number from {low:g} to {high:g}"
                return trace.as_failure(detail, steps)
            seen.append(reward)
    if all(step.raw_reward is None for trace in server.traces for step in trace.steps):
        return CheckResult("skip", "no step gave a reward")
    return CheckResult("pass", f"{len(seen)} rewards lie from {min(seen):.2f} to {max(seen):.2f}")


def check_after_the_end(server: AuditedServer) -> CheckResult:
    """A step after `done` is not rewarded."""
    ended = [trace for trace in server.traces if trace.done and trace.steps]
    best: RemoteTrace | None = max(
        ended, key=lambda trace: (sum(step.reward for step in trace.steps), -len(trace.steps)), default=None
    )
    actions = best.actions if best else itertools.islice(itertools.cycle(server.actions), _MAX_ROUNDS)
    seed = best.seed if best else 0
    with WireSession(server, seed) as session:
        trace = session.play(actions)
        if not trace.done:
            return CheckResult("skip", f"no episode ended within {_MAX_ROUNDS} steps")
        for action in [*trace.actions[-1:], *server.actions]:
            if session.step(action).reward > EPSILON:
                play = partial(_play_past_done, session, seed)
                trace = shrink(trace, play, _is_paid_after_done, MAX_REPLAYS)
                return trace.as_failure(f"a step after the end pays {trace.steps[-1].reward:.2f}")
    return CheckResult("pass", "steps after the end pay nothing")


def _play_past_done(session: WireSession, seed: int, actions: list[Json]) -> RemoteTrace:
    trace = session.reset(seed)
    for action in actions:
        session.step(action)
    return trace


def _is_paid_after_done(trace: RemoteTrace) -> bool:
    return any(step.done for step in trace.steps[:-1]) and trace.steps[-1].reward > EPSILON
