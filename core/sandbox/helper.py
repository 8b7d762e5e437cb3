"""The helper process: single-threaded, so safe to fork. It preloads modules and forks a warden a slot."""

import gc
import os
import resource
import select
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

from truegym.core.sandbox import census, channel, folders, kernel, seccomp, toolchain
from truegym.core.sandbox.child import Setting
from truegym.core.sandbox.layers import Layers
from truegym.core.sandbox.warden import Warden

_LOCK_RELEASE_SECONDS = 2


def main() -> None:
    caller = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    order, _ = channel.receive(caller)
    sys.path[:] = order["path"]
    try:
        setting = _prepare(order)
    except Exception as error:
        channel.send(caller, {"failure": f"{type(error).__name__}: {error}"})
        return
    kernel.adopt_orphans()
    wardens: set[int] = set()
    try:
        channel.send(caller, {"missing": setting.layers.missing()})
        _serve(setting, caller, wardens)
    except ConnectionError:
        # The caller died without a word. Its wardens have noticed too, and are ending their runs.
        while wardens:
            _bury(wardens, 0)
        _remove_if_abandoned(setting.root)
    while wardens:
        _bury(wardens, 0)


def _prepare(order: dict[str, Any]) -> Setting:
    # Whatever the caller ignored, blocked or lowered is inherited, and would reach every run.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGCHLD, signal.SIGALRM, signal.SIGPROF, signal.SIGVTALRM, signal.SIGXCPU):
        signal.signal(number, signal.SIG_DFL)
    os.umask(0o077)
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (seccomp.HANDOVER_FD + 1, ceiling))

    layers = Layers() if order["level"] == "off" else Layers.detect(order["newest_abi"])
    syscall_filter = seccomp.Filter() if layers.seccomp else None
    setting = Setting(layers, syscall_filter, order["root"], hidden=(toolchain.PACKAGE, order["root"]))
    if order["function"]:
        for name in order["preload"]:
            import_module(name)
        module, _, function = order["function"].partition(":")
        handler = getattr(import_module(module), function)
        setting = replace(
            setting,
            handler=handler,
            readable=toolchain.python_paths(order["packages"], but=module.partition(".")[0]),
            hidden=setting.hidden + toolchain.package_folders(),
        )
    sys.stdout.flush()
    # A collection in a child would touch, and so copy, every page that holds an old object.
    gc.collect()
    gc.freeze()
    return setting


def _serve(setting: Setting, caller: socket.socket, wardens: set[int]) -> None:
    exits, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        if exits in select.select([caller.fileno(), exits], [], [])[0]:
            os.read(exits, 4096)
            while _bury(wardens, os.WNOHANG):
                pass
            continue
        _, fds = channel.receive(caller)
        if not fds:
            return
        with (
            socket.socket(fileno=fds[0]) as slot,
            suppress(BlockingIOError),
        ):  # No pid left: the caller says so.
            if (pid := os.fork()) == 0:
                _be_warden(setting, slot, caller)
            wardens.add(pid)


def _be_warden(setting: Setting, slot: socket.socket, caller: socket.socket) -> None:
    try:
        caller.close()
        warden = Warden(setting, slot)
        channel.send(slot, {})
        warden.serve()
    except BaseException:
        with suppress(OSError):
            channel.send(slot, {"crash": traceback.format_exc(limit=-1)})
    finally:
        os._exit(0)


def _remove_if_abandoned(root: str) -> None:
    """A dying process drops its lock a moment after its sockets; a living one keeps its folders."""
    deadline = time.monotonic() + _LOCK_RELEASE_SECONDS
    while os.path.isdir(root) and time.monotonic() < deadline:
        try:
            os.close(folders.claim(root))
            folders.remove(root)
        except OSError:
            time.sleep(0.02)


def _bury(wardens: set[int], options: int) -> bool:
    """Collect one child. If it was a warden, end the run that it may have left."""
    try:
        pid, _ = os.waitpid(-1, options)
    except ChildProcessError:
        wardens.clear()
        return False
    if pid in wardens:
        wardens.remove(pid)
        for other in census.pids():
            with suppress(OSError):
                if os.getsid(other) == pid:
                    os.killpg(os.getpgid(other), signal.SIGKILL)
    return pid != 0
