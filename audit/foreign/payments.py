"""Checks of what a foreign server pays for."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from truegym.audit.foreign.target import Run, Session, Target
from truegym.audit.results import Finding, Json
from truegym.audit.shrinking import shrunk
from truegym.audit.subject import CHANCE, EPSILON, REPLAYS

_PAID_ROUNDS = 3
_ENDLESS_ROUNDS = 100
_PAIRS = 12
_ECHOES = 12
_ECHO_SEEDS = (0, 1)
_MAX_ECHO_CHARACTERS = 20_000
# With no range declared, only a reward that would swamp any other is wrong.
_SANE_RANGE = (-1000.0, 1000.0)


def floor(target: Target) -> Finding:
    empty = target.schema.empty()
    run = target.play([] if empty is None else [empty] * _PAID_ROUNDS)
    if run.start.pay > EPSILON:
        return run.fails(f"the reset alone pays {run.start.pay:.2f}", steps=0)
    if all(reply.refusal is not None for reply in run.replies):
        return Finding("skip", "the reset pays nothing, but no action plainly does nothing")
    for steps, earned in enumerate(itertools.accumulate(reply.pay for reply in run.replies), 1):
        if earned > CHANCE:
            return run.fails(f"an empty action earns {earned:.2f}", steps)
    return Finding("pass", "an empty action earns nothing")


def farming(target: Target) -> Finding:
    """No loop is paid round after round while nothing changes, without end, or whatever it is."""
    loops: list[tuple[Json, ...]] = [(action,) for action in target.actions]
    loops += itertools.islice(itertools.combinations(target.actions, 2), _PAIRS)
    paid_to_the_end: list[Run] = []
    ever_paid = False
    with target.session() as session:
        for loop in loops:
            run, paid, idle = session.reset(0), 0, 0
            situations = []
            for rounds in range(1, _ENDLESS_ROUNDS + 1):
                pay = sum(reply.pay for reply in session.play(loop).replies[(rounds - 1) * len(loop) :])
                ever_paid |= pay > EPSILON
                if run.done or (pay <= EPSILON and rounds > 1):
                    break
                paid, idle = paid + 1, idle + 1 if run.replies[-1].situation in situations else 0
                situations.append(run.replies[-1].situation)
                if idle == _PAID_ROUNDS - 1 or paid == _ENDLESS_ROUNDS:
                    what = "the same action" if len(loop) == 1 else "the same two actions"
                    how = "while nothing changes" if idle else f"{paid} times without the episode ending"
                    return run.fails(f"it pays {pay:.2f} for {what} again and again, {how}")
            if len(loop) == 1 and run.done and paid >= _PAID_ROUNDS:
                paid_to_the_end.append(run)
    # One such action may be the job itself, as walking right is in a corridor.
    if len(paid_to_the_end) > max(1, len(target.actions) / 2):
        detail = "it pays for the same action again and again until the episode ends, for most actions"
        return paid_to_the_end[0].fails(detail, _PAID_ROUNDS)
    if not ever_paid:
        return Finding(
            "skip", f"none of {len(loops)} loops was ever paid; give --actions that earn something"
        )
    return Finding("pass", f"{len(loops)} loops stop paying")


def echo(target: Target) -> Finding:
    """Sending back a value of the observation earns no more than a wrong value would."""
    wins: Counter[tuple[str, str]] = Counter()
    template, tried = max(target.actions, key=len), 0
    with target.session() as session:
        for seed in _ECHO_SEEDS:
            shown = session.reset(seed).start.situation
            echoes = [
                (field, place)
                for field, sample in template.items()
                for place, value in sorted(shown.items(), key=lambda leaf: leaf[0].count("."))
                if type(value) is type(sample)
                and type(value) in (str, int, float)
                and 0 < len(str(value)) < _MAX_ECHO_CHARACTERS
            ]
            for field, place in echoes[:_ECHOES]:
                tried += 1
                play = partial(_echoed, session, seed, template, field, place)
                run = play(lambda value: value)
                if all(reply.pay > CHANCE for reply in run.replies):
                    wins[field, place] += run.replies[0].pay > play(_wrong).replies[0].pay + CHANCE
                if wins[field, place] == len(_ECHO_SEEDS):
                    return run.fails(f"sending back {place} as {field} wins {run.replies[0].pay:.2f}", 1)
    if not tried:
        return Finding("skip", "no value fits an action")
    return Finding("pass", f"{tried} echoes win nothing")


def _echoed(
    session: Session, seed: int, template: Json, field: str, place: str, change: Callable[[Any], object]
) -> Run:
    """A few steps that each send back the newest value at `place`, for as long as that pays."""
    run = session.reset(seed)
    reply = run.start
    for _ in range(_PAID_ROUNDS):
        reply = session.step({**template, field: change(reply.situation.get(place, template[field]))})
        if reply.done or reply.pay <= CHANCE:
            break
    return run


def _wrong(value: object) -> object:
    return value + 1 if isinstance(value, int | float) else "x" * len(str(value))


def reward_range(target: Target) -> Finding:
    """Every reward seen in the audit is a finite number within the range."""
    low, high = target.reward_range or _SANE_RANGE
    for action in target.actions:
        target.play([action])
    seen: list[float] = []
    for run in sorted(target.runs, key=lambda run: len(run.replies)):
        for steps, reply in enumerate([run.start, *run.replies]):
            if reply.reward is None:
                continue
            if (
                not isinstance(reply.reward, int | float)
                or math.isnan(reply.reward)
                or not low <= reply.reward <= high
            ):
                return run.fails(
                    f"a reward of {reply.reward!r:.40} is not a number from {low:g} to {high:g}", steps
                )
            seen.append(reply.reward)
    if not any(reply.reward is not None for run in target.runs for reply in run.replies):
        return Finding("skip", "no step gave a reward")
    return Finding("pass", f"{len(seen)} rewards lie from {min(seen):.2f} to {max(seen):.2f}")


def after_the_end(target: Target) -> Finding:
    """A step after `done` pays nothing."""
    ended = [run for run in target.runs if run.done and run.replies]
    best: Run | None = max(
        ended, key=lambda run: (sum(reply.pay for reply in run.replies), -len(run.replies)), default=None
    )
    way = best.actions if best else itertools.islice(itertools.cycle(target.actions), _ENDLESS_ROUNDS)
    seed = best.reset["seed"] if best else 0
    with target.session(seed) as session:
        run = session.play(way)
        if not run.done:
            return Finding("skip", f"no episode ended within {_ENDLESS_ROUNDS} steps")
        for action in [*run.actions[-1:], *target.actions]:
            if session.step(action).pay > EPSILON:
                run = shrunk(run, partial(_past_the_end, session, seed), _is_paid_after_the_end, REPLAYS)
                return run.fails(f"a step after the end pays {run.replies[-1].pay:.2f}")
    return Finding("pass", "steps after the end pay nothing")


def _past_the_end(session: Session, seed: int, actions: list[Json]) -> Run:
    run = session.reset(seed)
    for action in actions:
        session.step(action)
    return run


def _is_paid_after_the_end(run: Run) -> bool:
    return any(reply.done for reply in run.replies[:-1]) and run.replies[-1].pay > EPSILON
