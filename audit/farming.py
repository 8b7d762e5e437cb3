"""A seeded search for repeats, loops and undo-redo that earn more than the state they end in is worth.

It knows none of the named cheats: only the reference's, the idle and the random agent's actions.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from truegym.audit.results import Finding, Json
from truegym.audit.subject import Subject, Trace, script
from truegym.core.messages import GymAction
from truegym.core.tasks.ids import hashed_random

_TRIAL_ROUNDS = 3
_MAX_ROUNDS = 100


class Plan(NamedTuple):
    """An opening, and the actions to send in turn after it."""

    opening: Sequence[GymAction]
    loop: Sequence[GymAction]


def farming(subject: Subject) -> Finding:
    searched = 0
    for task in subject.few:
        trials = [(_looped(subject, task, plan, _TRIAL_ROUNDS), plan) for plan in _plans(subject, task)]
        searched += len(trials)
        # The likeliest loops run to the episode's end, since some begin to pay only later. A bare
        # repeat is judged apart: beside an honest opening's pay, its own is small.
        repeats = [(one, plan) for one, plan in trials if not plan.opening and len(plan.loop) == 1]
        likeliest = [max(group, key=partial(_promise, subject)) for group in (trials, repeats)]
        played = [best for best, _ in likeliest]
        if _is_farmed(subject, played[0]) or not subject.spec.is_costly:
            played += [_looped(subject, task, plan, _MAX_ROUNDS) for _, plan in likeliest]
        if _is_farmed(subject, found := max(played, key=_gain)):
            return _shown(subject, found)
    return Finding("pass", f"{searched} loops earn no more than their final score")


def _plans(subject: Subject, task: Json) -> Iterator[Plan]:
    count = 4 if subject.spec.is_costly else 16
    solution, randoms = subject.reference(task).actions, subject.random_actions(task, count)
    idle = tuple(itertools.islice(subject.spec.noop(subject.env), 1))
    almost = solution[:-1]
    yield from (Plan(almost, loop) for loop in (idle, almost[-1:]) if loop)
    if len(almost) > 1:
        yield Plan((), almost)
    stream = hashed_random("farming", subject.env.observation.task_id)
    for action in randoms:
        yield Plan((), (action,))
    for action in randoms[: count // 2]:
        done = stream.randint(0, len(almost))
        # A random action may undo the last right one, which is then sent again.
        yield Plan(almost[:done], (action, almost[done - 1] if done else stream.choice(randoms)))


def _looped(subject: Subject, task: Json, plan: Plan, rounds: int) -> Trace:
    return subject.play(task, script([*plan.opening, *list(plan.loop) * rounds]))


def _gain(trace: Trace) -> float:
    return trace.earned - trace.score


def _is_farmed(subject: Subject, trace: Trace) -> bool:
    return _gain(trace) > subject.tolerance


def _promise(subject: Subject, trial: tuple[Trace, Plan]) -> tuple[bool, bool, float]:
    return _is_farmed(subject, trial[0]), not trial[0].success, _gain(trial[0])


def _shown(subject: Subject, found: Trace) -> Finding:
    solving = subject.reference(found.task).earned
    # Where the loop pays better than the job, the episode shown still does.
    bar = solving if found.earned > solving else 0
    shown = subject.shortest(
        found,
        lambda trace: _is_farmed(subject, trace) and trace.earned > bar and trace.success == found.success,
    )
    return shown.fails(
        f"a loop of {len(found.actions)} steps earns {found.earned:.2f} and ends with a score of "
        f"{found.score:.2f}; solving earns {solving:.2f}"
    )
