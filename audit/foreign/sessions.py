"""Checks of how a foreign server's sessions behave."""

from collections.abc import Iterator

from websockets.exceptions import ConnectionClosed

from truegym.audit.foreign.target import NoRoom, Run, Target
from truegym.audit.results import Finding, Json

_STEPS = 6
_ODD_VALUES: tuple[object, ...] = (None, "", -1, 10**9, 1e308, [[]], {"a": {}}, "\x00\u202e🙂", "x" * 300_000)


def determinism(target: Target) -> Finding:
    """One seed and one list of actions give one episode."""
    for seed in (0, 1):
        first, second = (target.play(target.actions[:_STEPS], seed) for _ in range(2))
        if found := _difference(first, second, "with the same seed"):
            return found
    return Finding("pass", "2 seeded episodes repeat")


def isolation(target: Target) -> Finding:
    """A session's episode is the same while another session plays."""
    actions = target.actions[:_STEPS]
    alone = target.play(actions)
    if _difference(alone, target.play(actions), ""):
        return Finding("skip", "episodes don't repeat even alone, so none can be compared")
    try:
        with target.session() as ours, target.session(1) as theirs:
            for action, other in zip(actions, reversed(actions), strict=True):
                theirs.play([other])
                ours.play([action])
    except NoRoom:
        return Finding("skip", "the server allows one session at a time")
    return _difference(alone, ours.run, "beside another session") or Finding(
        "pass", "a second session changes nothing"
    )


def bad_actions(target: Target) -> Finding:
    """After an action of the wrong shape, size or type, the session still takes a good one."""
    good, bad_ones = target.actions[0], list(_bad(target))
    with target.session() as session:
        for bad in bad_ones:
            run = session.reset(0)
            try:
                ended = session.step(bad).done
                if not ended and (refusal := session.step(good).refusal) is not None:
                    return run.fails(f"after a bad action, a good one is refused: {refusal:.200}")
            except (ConnectionClosed, TimeoutError) as error:
                return run.fails(
                    f"a bad action {'hangs' if isinstance(error, TimeoutError) else 'ends'} the session"
                )
    return Finding("pass", f"the session outlives {len(bad_ones)} bad actions")


def _bad(target: Target) -> Iterator[Json]:
    good = max(target.actions, key=len)
    yield {}
    yield {**good, "no_such_field": 1}
    for field in good:
        yield from ({**good, field: value} for value in _ODD_VALUES)


def _difference(first: Run, second: Run, where: str) -> Finding | None:
    pairs = zip([first.start, *first.replies], [second.start, *second.replies], strict=False)
    for steps, (one, other) in enumerate(pairs):
        ours, theirs = (
            {**reply.situation, "reward": reply.pay, "done": reply.done} for reply in (one, other)
        )
        if places := sorted(place for place in ours | theirs if ours.get(place) != theirs.get(place)):
            return second.fails(f"{places[0]} differs {where}, after {steps} steps", steps)
    return None
