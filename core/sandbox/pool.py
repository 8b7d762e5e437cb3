"""The caller's side of a helper process: starting it, lending its wardens, and replacing the dead."""

import atexit
import os
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from truegym.core.errors import Fault
from truegym.core.sandbox import channel, toolchain
from truegym.core.sandbox.layers import VARIABLE, Level
from truegym.core.sandbox.root import ROOT
from truegym.core.sandbox.slots import slots

_START_SECONDS = 300
# The packages above the helper's module are made empty, so that it loads nothing that it doesn't need.
_BOOT = """\
import sys, types
for name, folder in ("truegym", ""), ("truegym.core.sandbox", "/core/sandbox"):
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].__path__ = [sys.argv[1] + folder]
from truegym.core.sandbox.helper import main
main()
"""
_HELPER_ENV = {
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",
    # Threads don't survive a fork, and an allocator that reserves gigabytes defeats a limit on memory.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}
_NEEDED_TO_START_PYTHON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Order:
    """What a helper is started with. With no `function`, it runs programs."""

    level: Level
    function: str = ""
    preload: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    newest_abi: int = 3  # Of Landlock. Later ones add nothing that seccomp doesn't deny already.


class Pool:
    """One helper and its idle wardens. It starts when first needed."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._lock = threading.Lock()
        self._helper: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._root = ""
        self._idle: list[socket.socket] = []
        self._lent: set[socket.socket] = set()
        _pools.add(self)

    def start(self) -> None:
        with self._lock:
            self._control()

    @contextmanager
    def warden(self) -> Iterator[socket.socket]:
        """Wait for a slot. The warden is used again unless the borrower closes its socket."""
        with _slots:
            with self._lock:
                warden = self._take()
                self._lent.add(warden)
            try:
                yield warden
            finally:
                with self._lock:
                    if warden in self._lent and warden.fileno() >= 0:
                        self._idle.append(warden)
                    else:
                        warden.close()
                    self._lent.discard(warden)

    def close(self) -> None:
        """End the helper and any run in progress. The next run starts another."""
        with self._lock:
            self._stop()

    def __del__(self) -> None:
        if self._helper:
            self.close()

    def _take(self) -> socket.socket:
        self._control()
        while self._idle:
            warden = self._idle.pop()
            try:
                channel.send(warden, None)
            except OSError:
                warden.close()
            else:
                return warden
        try:
            return self._new_warden()
        except Fault:  # The helper may have been dying as it was asked.
            self._stop(interrupt=False)
            return self._new_warden()

    def _new_warden(self) -> socket.socket:
        control = self._control()
        warden, theirs = channel.pair()
        try:
            with theirs:
                channel.send(control, "warden", [theirs.fileno()])
            problem = channel.receive(warden)[0].get("crash")
        except OSError as error:
            problem = str(error)
        if problem:
            warden.close()
            raise Fault(f"The sandbox could not start a process; are there pids and memory left? ({problem})")
        return warden

    def _control(self) -> socket.socket:
        root = ROOT.path()
        if self._helper is None or self._helper[0].poll() is not None or root != self._root:
            self._stop(interrupt=False)
            self._helper, self._root = self._launch(root), root
        return self._helper[1]

    def _launch(self, root: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
        order = self._order
        inherited = {name: os.environ[name] for name in _NEEDED_TO_START_PYTHON if name in os.environ}
        control, theirs = channel.pair()
        flags = ["-P"] if order.function else ["-P", "-S"]
        try:
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, *flags, "-c", _BOOT, toolchain.PACKAGE],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    env={**_HELPER_ENV, **inherited, **order.env},
                    cwd="/",
                    start_new_session=True,  # It must outlive a signal to the server's group, to clean up.
                )
        except OSError as error:
            control.close()
            raise Fault(f"The sandbox can't start {sys.executable}: {error}") from error
        try:
            self._greet(control, root)
        except BaseException:
            process.kill()
            process.wait()
            control.close()
            raise
        return process, control

    def _greet(self, control: socket.socket, root: str) -> None:
        order = self._order
        path = [os.path.abspath(entry) for entry in sys.path]
        try:
            control.settimeout(_START_SECONDS)
            channel.send(control, {**vars(order), "env": None, "root": root, "path": path})
            reply, _ = channel.receive(control)
        except OSError as error:
            raise Fault(f"The sandbox's helper process did not start: {error}") from error
        if "failure" in reply:
            raise Fault(f"The sandbox's helper process did not start: {reply['failure']}")
        missing = " and ".join(reply["missing"])
        if order.level == "full" and missing:
            raise Fault(
                f"The sandbox needs {missing}. Run truegym on such a machine, or in Docker on one. If a "
                f"container is already your boundary, set {VARIABLE}=reduced to accept the layers that exist."
            )

    def _stop(self, *, interrupt: bool = True) -> None:
        for warden in self._idle:
            warden.close()
        for warden in self._lent if interrupt else ():
            with suppress(OSError):
                warden.shutdown(socket.SHUT_RDWR)
        busy = bool(self._lent) and not interrupt
        self._idle, self._lent = [], set()
        if self._helper:
            (process, control), self._helper = self._helper, None
            with control, suppress(OSError):
                channel.send(control, "quit")
            if not busy:
                process.wait()

    def _disown(self) -> None:
        """In a fork of the caller: the helper is the parent's, and must see its sockets close with it."""
        for end in (*self._idle, *self._lent, *(self._helper[1:] if self._helper else ())):
            end.close()
        if self._helper:
            self._helper[0].returncode = 0
        self._lock, self._helper, self._idle, self._lent = threading.Lock(), None, [], set()


_slots = threading.BoundedSemaphore(slots())
_pools: weakref.WeakSet[Pool] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for pool in list(_pools):
        pool.close()
    ROOT.remove()


def _forget_parent() -> None:
    global _slots
    _slots = threading.BoundedSemaphore(slots())
    ROOT.disown()
    for pool in _pools:
        pool._disown()


os.register_at_fork(after_in_child=_forget_parent)
