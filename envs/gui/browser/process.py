"""Find Chromium, start it without network access, and make sure that it ends when our process does."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import weakref
from urllib.parse import urlsplit

from truegym.core.errors import Fault
from truegym.envs.gui.browser.devtools import DevTools

SETTING = "TRUEGYM_CHROMIUM"
_PROGRAMS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
)
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    # Chromium's own sandbox cannot start as root, nor in most containers.
    "--no-sandbox",
    # Few processes and threads, since containers count both.
    "--no-zygote",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--num-raster-threads=1",
    "--js-flags=--single-threaded",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=AudioServiceOutOfProcess,BackForwardCache,IsolateSandboxedIframes,MediaRouter,"
    "OptimizationHints,PaintHolding,SpareRendererForSitePerProcess,Translate,WebRtcHideLocalIpsWithMdns",
    "--disable-site-isolation-trials",
    "--disable-dev-shm-usage",
    "--disable-breakpad",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--no-first-run",
    "--no-startup-window",
    "--mute-audio",
    "--block-new-web-contents",
    # These make screenshots deterministic.
    "--disable-smooth-scrolling",
    "--disable-partial-raster",
    "--disable-checker-imaging",
    "--disable-threaded-animation",
    "--disable-lcd-text",
    "--force-color-profile=srgb",
    "--lang=en-US",
    # Report a desktop mouse, so that `@media (hover)` matches, and stop animated images at their first frame.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,"
    "imageAnimationPolicy=2",
    "--no-proxy-server",
)
# Only WebRTC's UDP traffic bypasses the host resolver. Chromium builds differ in this flag's name.
_NO_UDP = [f"--{force}webrtc-ip-handling-policy=disable_non_proxied_udp" for force in ("force-", "")]
# Chromium speaks the protocol on descriptors 3 and 4.
_START = 'exec "$@" 3<&0 4<&0 </dev/null'
# The watchdog's input closes when we exit, even by kill -9. It then kills Chromium, which may be hung.
_WATCHDOG = 'read -r _; kill -s KILL -- "-$1" 2>/dev/null; rm -rf "$2" || { sleep 1; rm -rf "$2"; }'


def find_chromium() -> str | None:
    chosen = os.environ.get(SETTING)
    return next(filter(None, map(shutil.which, [chosen] if chosen else _PROGRAMS)), None)


def explain_unavailable() -> str | None:
    if find_chromium():
        return None
    if chosen := os.environ.get(SETTING):
        return f"{SETTING} is {chosen!r}, which is not a program"
    return f"Chromium was not found: run `apt-get install chromium-headless-shell`, or set {SETTING}"


def _build_network_flags(origin: str | None) -> list[str]:
    """Let the host resolver resolve only `origin`. Every connection asks it, even one to an IP address."""
    if origin is None:
        return [*_NO_UDP, "--host-resolver-rules=MAP * ~NOTFOUND"]
    parts = urlsplit(origin)
    address = parts.netloc if parts.port else f"{parts.netloc}:{443 if parts.scheme == 'https' else 80}"
    return [
        *_NO_UDP,
        f"--host-resolver-rules=MAP {address} {address}, MAP * ~NOTFOUND",
        # The clipboard is offered to secure origins only.
        f"--unsafely-treat-insecure-origin-as-secure={origin}",
    ]


class Browser:
    """A running Chromium that can connect to `origin` and nowhere else."""

    def __init__(self, origin: str | None = None) -> None:
        program = find_chromium()
        if program is None:
            raise Fault(str(explain_unavailable()))
        self.origin = origin
        with contextlib.ExitStack() as cleanup:
            try:
                self._start([program, *_FLAGS, *_build_network_flags(origin)], cleanup)
            except OSError as error:
                raise Fault(f"{program} could not be started: {error}") from error
            self._finalizer = weakref.finalize(self, cleanup.pop_all().close)

    def _start(self, command: list[str], cleanup: contextlib.ExitStack) -> None:
        home = cleanup.enter_context(
            tempfile.TemporaryDirectory(prefix="truegym-gui-", ignore_cleanup_errors=True)
        )
        ours, theirs = socket.socketpair()
        cleanup.enter_context(ours)
        with theirs, tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                ["/bin/sh", "-c", _START, "chromium", *command, f"--user-data-dir={home}/profile"],
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                env=_build_variables(home),
                start_new_session=True,
            )
            theirs.close()
            cleanup.callback(_kill_process_group, process)
            cleanup.enter_context(
                subprocess.Popen(
                    ["/bin/sh", "-c", _WATCHDOG, "watch", str(process.pid), home],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            )
            self.pid = process.pid
            self.devtools = DevTools(ours)
            try:
                self.devtools.call("Browser.getVersion")
            except Fault:
                log.seek(0)
                output = log.read().decode(errors="replace").strip()[-600:]
                raise Fault(f"{command[0]} did not start: {output or 'it printed nothing'}") from None

    def is_alive(self) -> bool:
        try:
            self.devtools.call("Browser.getVersion")
        except Fault:
            return False
        return True

    def close(self) -> None:
        self._finalizer()


def _build_variables(home: str) -> dict[str, str]:
    """Chromium's variables: they hold none of the server's secrets, and make it write only to `home`."""
    kept = ("PATH", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH")
    inherited = {name: os.environ[name] for name in kept if name in os.environ}
    return {**inherited, "HOME": home, "TMPDIR": home, "TZ": "UTC", "LANG": "C.UTF-8"}


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    # As a container's first process we inherit orphans. Unless we reap them, each holds a process id.
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)
