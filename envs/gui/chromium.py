"""Chromium as a screen: one browser process, and a fresh page for each episode."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from truegym.core.errors import Fault
from truegym.envs.gui.accessibility import outline
from truegym.envs.gui.browser import Browser
from truegym.envs.gui.devtools import Json, Rejected
from truegym.envs.gui.input_events import Devices
from truegym.envs.gui.screen import Copy, Event, Move, Screen, Size, Wait, Wheel
from truegym.envs.gui.sites import Site
from truegym.envs.gui.tab import ScriptError, Tab


class ChromiumScreen(Screen):
    """A `Screen` that shows web pages. The browser starts with the first `open`, and again after a fault."""

    def __init__(self) -> None:
        self.browser: Browser | None = None
        self._tab: Tab | None = None
        self._devices = Devices()

    def open(self, site: Site, url: str, size: Size) -> None:
        """Show `url` with nothing left of the last page."""
        # Keeping the tab saves starting a process. But a held button may be in a drag, which the tab keeps.
        reusable = site.stateless and self._tab and self._tab.site == site and not self._devices.dragging
        self._devices = Devices()
        if reusable:
            with contextlib.suppress(Fault), self._showing() as tab:
                tab.show(url, size)
                return
        origin = None if site.folder else site.origin
        self.clear()
        if self.browser is None or self.browser.origin != origin:
            self.close()
            self.browser = Browser(origin)
        try:
            self._tab = Tab(self.browser.devtools, site)
            self._tab.show(url, size)
        except BaseException:
            self.close()
            raise

    def clear(self) -> None:
        """Close the page, and keep the browser if it is well."""
        with contextlib.suppress(Fault), self._showing() as tab:
            tab.close()
        self._tab = None

    def evaluate(self, expression: str) -> Any:
        with self._showing() as tab:
            return tab.evaluate(expression)

    def send(self, events: Sequence[Event]) -> None:
        with self._showing() as tab:
            unanswered: list[int] = []
            last_method = ""
            for event in events:
                if isinstance(event, Wait):
                    _await_input(tab, unanswered)
                    self._devices.wait(event.seconds)
                    tab.settle(event.seconds)
                elif isinstance(event, Copy):
                    _await_input(tab, unanswered)
                    tab.copy(event.text)
                else:
                    # Calls to one device keep their order and can be sent at once. In a drag they cannot:
                    # moves would be merged, and the release could overtake the start of the drag.
                    drags = isinstance(event, Move) and self._devices.dragging
                    for method, params in self._devices.calls(event):
                        if drags or method != last_method:
                            _await_input(tab, unanswered)
                        unanswered.append(tab.request(method, params))
                        last_method = "" if drags else method
                    if isinstance(event, Wheel):
                        _await_input(tab, unanswered)
                        tab.await_scroll()
            _await_input(tab, unanswered)

    def capture(self) -> str:
        with self._showing() as tab:
            picture: str = tab.call("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
            return picture

    def accessibility_tree(self) -> str:
        with self._showing() as tab:
            frames = _frame_ids(tab.call("Page.getFrameTree")["frameTree"])
            return outline(
                [tab.call("Accessibility.getFullAXTree", {"frameId": id})["nodes"] for id in frames]
            )

    def close(self) -> None:
        browser, self.browser, self._tab = self.browser, None, None
        if browser is not None:
            browser.close()

    @contextlib.contextmanager
    def _showing(self) -> Iterator[Tab]:
        """The tab. If the work on it is cut short, its state is unknown, and the browser is ended."""
        if self._tab is None:
            raise Fault("no page is open, since the browser was lost or closed; reset to get a new one")
        try:
            yield self._tab
        except ScriptError:
            raise
        except BaseException:
            self.close()
            raise


def _await_input(tab: Tab, unanswered: list[int]) -> None:
    for number in unanswered:
        # Input to a page that is being left is lost, as it is on a desktop.
        with contextlib.suppress(Rejected):
            tab.devtools.reply(number)
    unanswered.clear()


def _frame_ids(tree: Json) -> list[str]:
    return [tree["frame"]["id"], *(id for child in tree.get("childFrames", ()) for id in _frame_ids(child))]
