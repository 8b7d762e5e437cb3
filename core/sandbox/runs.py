"""The two ways in: run a program, or call a function in a fork of a warm Python."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self

from truegym.core.errors import BadInput, Fault
from truegym.core.sandbox import channel, folders, layers
from truegym.core.sandbox.child import FRAME_HEADER, LAST_FRAME
from truegym.core.sandbox.exchange import Exchange, WardenLost
from truegym.core.sandbox.layers import Level
from truegym.core.sandbox.limits import Limits, Result
from truegym.core.sandbox.pool import Order, Pool
from truegym.core.sandbox.root import ROOT

PathLike = str | os.PathLike[str]

_log = logging.getLogger("truegym.sandbox")
_DEFAULT_LIMITS = Limits()
_MOST_FILES = channel.MOST_DESCRIPTORS - 3
_programs = {level: Pool(Order(level)) for level in ("full", "reduced", "off")}


class Scratch:
    """A private folder that several runs can share, one after another. It goes when the block ends."""

    def __init__(self) -> None:
        try:
            self.path = Path(tempfile.mkdtemp(prefix="run-", dir=ROOT.path()))
        except OSError as error:
            raise Fault(f"The sandbox can't make a scratch folder: {error}") from error

    def close(self) -> None:
        folders.remove(str(self.path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def run(
    argv: Sequence[PathLike],
    *,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    readable: Sequence[PathLike] = (),
    files: Sequence[int] = (),
    scratch: Scratch | None = None,
    limits: Limits = _DEFAULT_LIMITS,
) -> Result:
    """Run the program at the absolute path `argv[0]`, in `scratch` or else in an empty folder.

    It may read and execute itself, the system's libraries, its folder and what `readable` names. Its
    environment is `env`, with HOME and TMPDIR set to its folder. It gets the open descriptors `files`
    as 3, 4 and so on.
    """
    if not argv or not os.path.isabs(argv[0]):
        raise ValueError("argv must start with the absolute path of a program")
    if len(files) > _MOST_FILES:
        raise ValueError(f"a run takes at most {_MOST_FILES} files")
    job = {
        "argv": tuple(os.fspath(word) for word in argv),
        "env": dict(env or {}),
        "readable": tuple(os.path.abspath(path) for path in readable),
        "scratch": scratch and str(scratch.path),
    }
    pool = _programs[_checked_level()]
    return _once_more_if_lost(lambda: _run(pool, job, stdin, limits, files))


def _run(
    pool: Pool, job: Mapping[str, object], stdin: bytes, limits: Limits, files: Sequence[int] = ()
) -> Result:
    with pool.warden() as warden, closing(Exchange(warden, dict(job), limits, files)) as exchange:
        exchange.write(stdin)
        return exchange.finish()


class Fork:
    """One confined child of a `Worker`. Its limits are for all of its rounds together."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._read = 0
        self._last = b""

    def ask(self, request: bytes) -> bytes | None:
        """The function's reply; None if the child ended without one, and `finish` says why."""
        self._exchange.allowance += FRAME_HEADER
        self._exchange.write(len(request).to_bytes(FRAME_HEADER, "little") + request)
        self._exchange.pump(lambda: self._reply_end() is not None)
        if (end := self._reply_end()) is None:
            self._last = b""
            return None
        self._last, self._read = bytes(self._exchange.stdout[self._read + FRAME_HEADER : end]), end
        return self._last

    def finish(self) -> Result:
        """Let the child end. The result's `stdout` is the reply to the last request, if there was one."""
        self._exchange.write(LAST_FRAME)
        return replace(self._exchange.finish(), stdout=self._last)

    def _reply_end(self) -> int | None:
        received, start = self._exchange.stdout, self._read + FRAME_HEADER
        end = start + int.from_bytes(received[self._read : start], "little")
        return end if end <= len(received) else None


class Worker:
    """Calls `function`, a "module:name" from bytes to bytes, each time in a new confined fork.

    The process that is forked imports `preload` and the function's module, and nothing of any call ever
    enters it. A child may read the standard library, the packages loaded by then, and `packages`.
    """

    def __init__(
        self,
        function: str,
        *,
        preload: Sequence[str] = (),
        packages: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        order = Order("full", function, tuple(preload), tuple(packages), dict(env or {}))
        levels: tuple[Level, ...] = ("full", "reduced", "off")
        self._pools = {level: Pool(replace(order, level=level)) for level in levels}

    def start(self) -> None:
        """Do the imports now rather than at the first call."""
        self._pools[_checked_level()].start()

    def call(self, request: bytes, limits: Limits = _DEFAULT_LIMITS) -> Result:
        return call_in(self._pools[_checked_level()], request, limits)

    @contextmanager
    def fork(self, limits: Limits = _DEFAULT_LIMITS) -> Iterator[Fork]:
        """A child for several rounds. It holds a slot, so start no other run inside the block."""
        with fork_in(self._pools[_checked_level()], limits) as child:
            yield child

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()


@contextmanager
def fork_in(pool: Pool, limits: Limits) -> Iterator[Fork]:
    with pool.warden() as warden, closing(Exchange(warden, {"scratch": None}, limits)) as exchange:
        yield Fork(exchange)


def call_in(pool: Pool, request: bytes, limits: Limits) -> Result:
    def attempt() -> Result:
        with fork_in(pool, limits) as child:
            child.ask(request)
            return child.finish()

    return _once_more_if_lost(attempt)


def _once_more_if_lost(attempt: Callable[[], Result]) -> Result:
    try:
        return attempt()
    except WardenLost as error:
        _log.warning("%s; running it again", error)
        return attempt()


def unavailable() -> str | None:
    """Why no code can be run here, and what to do about it; None if all is well."""
    try:
        _checked_level()
    except (BadInput, Fault) as error:
        return str(error)
    return None


def _checked_level() -> Level:
    level = layers.level()
    _self_test(level)
    return level


@cache
def _self_test(level: Level) -> None:
    """Raises unless a run starts and, at the full level, is seen to be confined. Only success is cached."""
    if level != "full":
        promise = "only by the layers that this machine has" if level == "reduced" else "not at all"
        _log.warning("%s=%s: untrusted code is confined %s", layers.VARIABLE, level, promise)
    with Scratch() as other:
        secret = other.path / "secret"
        secret.write_text("secret\n")
        script = (
            'echo started; (: <"$1") && echo reads; (: >"$1") && echo writes; kill -0 $PPID && echo signals'
        )
        job = {"argv": ("/bin/sh", "-c", script, "sh", str(secret)), "scratch": None}
        result = _once_more_if_lost(lambda: _run(_programs[level], job, b"", Limits(processes=2)))
    started, *escapes = result.stdout.decode().split() or [""]
    if not started or result.limit:
        detail = result.limit or result.stderr.decode(errors="replace").strip() or f"status {result.status}"
        raise Fault(f"The sandbox failed its self-test: /bin/sh did not run ({detail}).")
    if escapes and level == "full":
        raise Fault(
            f"The sandbox failed its self-test: confined code still {' and '.join(escapes)} outside. "
            f"If a container is already your boundary, set {layers.VARIABLE}=reduced."
        )
