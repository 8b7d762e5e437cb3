"""Chromium as a screen: one browser process, and a fresh page for each episode."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from truegym.core.errors import Fault
from truegym.envs.gui.browser.accessibility import format_tree
from truegym.envs.gui.browser.devices import Devices
from truegym.envs.gui.browser.devtools import Json, Rejected
from truegym.envs.gui.browser.process import Browser
from truegym.envs.gui.browser.sites import Site
from truegym.envs.gui.browser.tab import ScriptError, Tab
from truegym.envs.gui.screen import Copy, Event, Move, Screen, Size, Wait, Wheel


class ChromiumScreen(Screen):
    """A `Screen` that shows web pages. The browser starts with the first `open`, and again after a fault."""

    def __init__(self) -> None:
        self.browser: Browser | None = None
        self._tab: Tab | None = None
        self._devices = Devices()

    def open(self, site: Site, url: str, size: Size) -> None:
        """Show `url`, with no state left from the previous page."""
        # Reusing the tab saves starting a process, but a drag in progress would survive in it.
        reusable = site.stateless and self._tab and self._tab.site == site and not self._devices.is_dragging
        self._devices = Devices()
        if reusable:
            with contextlib.suppress(Fault), self._use_tab() as tab:
                tab.show(url, size)
                return
        origin = None if site.folder else site.origin
        self.clear()
        if self.browser is None or self.browser.origin != origin or not self.browser.is_alive():
            self.close()
            self.browser = Browser(origin)
        try:
            self._tab = Tab(self.browser.devtools, site)
            self._tab.show(url, size)
        except BaseException:
            self.close()
            raise

    def clear(self) -> None:
        """Close the page, and keep the browser if it still works."""
        with contextlib.suppress(Fault), self._use_tab() as tab:
            tab.close()
        self._tab = None

    def evaluate(self, expression: str) -> Any:
        with self._use_tab() as tab:
            return tab.evaluate(expression)

    def check_server(self) -> None:
        """Raise `Fault` if the page has found its server down, at any time since it was opened."""
        if self._tab and self._tab.was_refused:
            raise Fault(f"{self._tab.site.origin} was down during the episode, so it can't be judged")

    def send(self, events: Sequence[Event]) -> None:
        with self._use_tab() as tab:
            pending: list[int] = []
            last_method = ""
            for event in events:
                if isinstance(event, Wait):
                    _await_input(tab, pending)
                    self._devices.wait(event.seconds)
                    tab.settle(event.seconds)
                elif isinstance(event, Copy):
                    _await_input(tab, pending)
                    tab.copy(event.text)
                else:
                    # Calls to one device stay in order, so they need not wait for replies. A drag must wait:
                    # its moves would be merged, and the release could overtake the start of the drag.
                    in_drag = isinstance(event, Move) and self._devices.is_dragging
                    for method, params in self._devices.to_calls(event):
                        if in_drag or method != last_method:
                            _await_input(tab, pending)
                        pending.append(tab.request(method, params))
                        last_method = "" if in_drag else method
                    if isinstance(event, Wheel):
                        _await_input(tab, pending)
                        tab.await_scroll()
            _await_input(tab, pending)

    def capture(self) -> str:
        with self._use_tab() as tab:
            return str(tab.call("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def read_accessibility_tree(self) -> str:
        with self._use_tab() as tab:
            frames = _list_frames(tab.call("Page.getFrameTree")["frameTree"])
            trees = [tab.call("Accessibility.getFullAXTree", {"frameId": frame}) for frame in frames]
            return format_tree([tree["nodes"] for tree in trees])

    def close(self) -> None:
        browser, self.browser, self._tab = self.browser, None, None
        if browser is not None:
            browser.close()

    @contextlib.contextmanager
    def _use_tab(self) -> Iterator[Tab]:
        """Give the tab. If the work on it is interrupted its state is unknown, so the browser is closed."""
        if self._tab is None:
            raise Fault("no page is open, since the browser was lost or closed; reset to get a new one")
        try:
            yield self._tab
        except ScriptError:
            raise
        except BaseException:
            self.close()
            raise


def _await_input(tab: Tab, pending: list[int]) -> None:
    for call_id in pending:
        # Input sent while the page navigates away is lost, as it is on a desktop.
        with contextlib.suppress(Rejected):
            tab.devtools.await_reply(call_id)
    pending.clear()


def _list_frames(tree: Json) -> list[str]:
    return [tree["frame"]["id"], *(id for child in tree.get("childFrames", ()) for id in _list_frames(child))]
