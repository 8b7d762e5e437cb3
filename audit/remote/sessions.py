"""Checks of how a remote server's sessions behave."""

from websockets.exceptions import ConnectionClosed

from truegym.audit.remote.audited_server import AuditedServer, RemoteTrace, ServerFull, WireSession
from truegym.audit.results import CheckResult, Json

_MAX_STEPS = 6
_ODD_VALUES: tuple[object, ...] = (None, "", -1, 10**9, 1e308, [[]], {"a": {}}, "\x00\u202e🙂", "x" * 300_000)


def check_determinism(server: AuditedServer) -> CheckResult:
    """The same seed and the same actions give the same episode."""
    for seed in (0, 1):
        first, second = (server.play(server.actions[:_MAX_STEPS], seed) for _ in range(2))
        if failure := _find_difference(first, second, "with the same seed"):
            return failure
    return CheckResult("pass", "2 seeded episodes repeat")


def check_isolation(server: AuditedServer) -> CheckResult:
    """A session's episode stays the same while another session plays."""
    actions = server.actions[:_MAX_STEPS]
    alone = server.play(actions)
    if _find_difference(alone, server.play(actions), ""):
        return CheckResult("skip", "episodes don't repeat even alone, so none can be compared")
    try:
        with WireSession(server) as ours, WireSession(server, seed=1) as theirs:
            for action, other in zip(actions, reversed(actions), strict=True):
                theirs.play([other])
                ours.play([action])
    except ServerFull:
        return CheckResult("skip", "the server allows one session at a time")
    failure = _find_difference(alone, ours.trace, "beside another session")
    return failure or CheckResult("pass", "a second session changes nothing")


def check_bad_actions(server: AuditedServer) -> CheckResult:
    """After an action of the wrong shape, size or type, the session still accepts a good one."""
    good, template = server.actions[0], max(server.actions, key=len)
    bad_actions: list[Json] = [{}, {**template, "no_such_field": 1}]
    bad_actions += ({**template, field: value} for field in template for value in _ODD_VALUES)
    with WireSession(server) as session:
        for bad in bad_actions:
            trace = session.reset(0)
            try:
                if not session.step(bad).done and (reason := session.step(good).error) is not None:
                    return trace.as_failure(f"after a bad action, a good one is refused: {reason:.200}")
            except TimeoutError:
                return trace.as_failure("a bad action hangs the session")
            except ConnectionClosed:
                return trace.as_failure("a bad action ends the session")
    return CheckResult("pass", f"the session survives {len(bad_actions)} bad actions")


def _find_difference(first: RemoteTrace, second: RemoteTrace, where: str) -> CheckResult | None:
    pairs = zip([first.start, *first.steps], [second.start, *second.steps], strict=False)
    for steps, pair in enumerate(pairs):
        ours, theirs = ({**one.stable_fields, "reward": one.reward, "done": one.done} for one in pair)
        if paths := sorted(path for path in ours | theirs if ours.get(path) != theirs.get(path)):
            return second.as_failure(f"{paths[0]} differs {where}, after {steps} steps", steps)
    return None
