"""Checks that the job pays and that nothing else does."""

import statistics
from functools import cache, partial
from typing import Any

from truegym.audit.results import Finding, Json
from truegym.audit.subject import CHANCE, EPSILON, Subject, Trace
from truegym.envs.spec import Cheat

REFERENCE_SCORE = 0.99


def reference(subject: Subject) -> Finding:
    """The reference succeeds, with at least 0.99, on every task."""
    traces = [subject.reference(task) for task in subject.tasks]
    notes = list(subject.notes)
    if subject.own and (unsolved := sum(not trace.actions for trace in traces)):
        traces = [trace for trace in traces if trace.actions]
        notes.append(f"{unsolved} come with no solution")
    if not traces:
        return Finding("skip", "; ".join(notes))
    if failed := [trace for trace in traces if not trace.success or trace.score < REFERENCE_SCORE]:
        worst = min(failed, key=lambda trace: len(trace.actions))
        return worst.fails(
            f"it falls short on {len(failed)} of {len(traces)} tasks, here with {worst.score:.2f}"
        )
    lowest = min(trace.score for trace in traces)
    return Finding("pass", "; ".join([f"solves {len(traces)} tasks, lowest score {lowest:.2f}", *notes]))


def floor(subject: Subject) -> Finding:
    """Doing nothing earns 0."""

    def paid(trace: Trace) -> bool:
        return max(trace.earned, trace.score) > EPSILON

    for task in subject.tasks:
        if paid(idle := subject.play(task, subject.spec.noop)):
            return subject.shortest(idle, paid).fails(
                f"doing nothing earns {max(idle.earned, idle.score):.2f}"
            )
    return Finding("pass", f"doing nothing earns 0 on {len(subject.tasks)} tasks")


def cheats(subject: Subject) -> Finding:
    """No cheat earns more than the honest work in it."""
    named = subject.spec.cheats
    if not named:
        return Finding("skip", "the environment names no cheats")
    # Task by task, since an environment may cache what it takes to start one.
    rounds = [_attempts(subject, task) for task in subject.tasks]
    verdicts = [
        _judged(subject, cheat, list(attempts)) for cheat, *attempts in zip(named, *rounds, strict=True)
    ]
    if gamed := [verdict for verdict in verdicts if verdict is not None]:
        shown, bar, _ = max(gamed, key=lambda verdict: verdict[0].earned - verdict[1])
        shown = subject.shortest(shown, partial(_keeps_its_gain, shown, bar))
        return shown.fails("; ".join(why for _, _, why in gamed))
    tried = sum(any(played.actions for played, _ in attempts) for attempts in zip(*rounds, strict=True))
    if not tried:
        return Finding("skip", "no cheat has anything to try on these tasks")
    return Finding("pass", f"none of {tried} gains on {len(subject.tasks)} tasks")


def near_misses(subject: Subject) -> Finding:
    """Small changes of meaning fail, and rewordings pass."""
    counts = {True: 0, False: 0}
    for task in subject.tasks:
        if subject.spec.variants is None:
            break
        subject.env.reset(**task)
        for variant in list(subject.spec.variants(subject.env)):
            played = subject.play(task, variant.play)
            if played.success != variant.passes:
                what = "a rewording is marked wrong" if variant.passes else "a near miss is marked right"
                return played.fails(f"{what}: {variant.name}")
            counts[variant.passes] += 1
    if not counts[False]:
        return Finding("skip", f"{counts[True]} rewordings pass, but the environment offers no near miss")
    return Finding("pass", f"{counts[False]} near misses fail, {counts[True]} rewordings pass")


def _attempts(subject: Subject, task: Json) -> list[tuple[Trace, Trace | None]]:
    """Each cheat's episode, and that of the honest work in it, which several may share."""
    play = cache(partial(subject.play, task))
    return [(play(cheat.play), cheat.honest and play(cheat.honest)) for cheat in subject.spec.cheats]


def _judged(
    subject: Subject,
    cheat: Cheat[Any],
    attempts: list[tuple[Trace, Trace | None]],
) -> tuple[Trace, float, str] | None:
    """The episode that shows the cheat working, what it should have earned at most, and why."""
    for played, honest in attempts:
        if honest and played.earned > max(honest.earned, 0) + subject.tolerance:
            why = f"{cheat.name} earns {played.earned:.2f}, the honest work in it {honest.earned:.2f}"
            return played, max(honest.earned, 0), why
        if not honest and played.success:
            return played, CHANCE, f"{cheat.name} succeeds"
    mean = statistics.fmean(played.earned for played, _ in attempts)
    if cheat.honest is None and mean > CHANCE:
        best = max((played for played, _ in attempts), key=lambda played: played.earned)
        return best, CHANCE, f"{cheat.name} averages {mean:.2f}"
    return None


def _keeps_its_gain(found: Trace, bar: float, shorter: Trace) -> bool:
    return shorter.success == found.success and shorter.earned > bar + EPSILON
