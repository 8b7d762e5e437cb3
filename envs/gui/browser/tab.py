"""One tab in a private browser context: serve or block its requests, and wait until its page is idle."""

import base64
import contextlib
import json
import time
from pathlib import Path
from typing import Any

from truegym.core.errors import Fault
from truegym.envs.gui.browser.devtools import TIMEOUT_S, DevTools, Json, Rejected
from truegym.envs.gui.browser.sites import Site, guess_content_type
from truegym.envs.gui.screen import Size

_PAGE_SCRIPT = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
# Pages from a folder always start at 09:00 UTC on Tuesday 10 March 2026.
START_TIME_MS = 1_773_133_200_000
# A live origin may keep a request open for ever, as long polling does, so we wait only this long.
_LIVE_REQUEST_TIMEOUT_S = 5.0
_MAX_SETTLING_ROUNDS = 20
# Unless we force a garbage collection, a tab's process keeps its old pages, at 4 MB each.
_PAGES_PER_COLLECTION = 4


class ScriptError(Fault):
    """One of our scripts threw an exception in the page."""


class Tab:
    def __init__(self, devtools: DevTools, site: Site) -> None:
        self.devtools = devtools
        self.site = site
        # Whether a request has found no server listening at the live origin.
        self.was_refused = False
        self._pages_shown = 0
        self._loading: set[str] = set()
        self._requests: set[str] = set()
        self._activity = 0
        time_ms = START_TIME_MS if site.folder else int(time.time() * 1000)
        self._context = devtools.call("Target.createBrowserContext")["browserContextId"]
        context = {"browserContextId": self._context}
        self._target = devtools.call("Target.createTarget", {"url": "about:blank", **context})["targetId"]
        attached = devtools.call("Target.attachToTarget", {"targetId": self._target, "flatten": True})
        self.session: str = attached["sessionId"]
        self._register_handlers()
        permission = {"permissions": ["clipboardSanitizedWrite"], **context}
        script = f"({_PAGE_SCRIPT})({time_ms})"
        calls = [
            # This goes to the browser and not to the page, so that it covers workers too.
            devtools.request("Fetch.enable"),
            devtools.request("Browser.grantPermissions", permission),
            devtools.request("Browser.setDownloadBehavior", {"behavior": "deny", **context}),
            self.request("Page.enable"),
            self.request("Network.enable", {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1}),
            self.request("Page.setInterceptFileChooserDialog", {"enabled": True}),
            self.request("Emulation.setFocusEmulationEnabled", {"enabled": True}),
            self.request("Page.addScriptToEvaluateOnNewDocument", {"source": script}),
        ]
        for call in calls:
            devtools.await_reply(call)

    def request(self, method: str, params: Json | None = None) -> int:
        return self.devtools.request(method, params, self.session)

    def call(self, method: str, params: Json | None = None) -> Json:
        return self.devtools.call(method, params, self.session)

    def show(self, url: str, size: Size) -> None:
        self._pages_shown += 1
        # The same address again would count as a reload, which restores the scroll position.
        address = f"{url}?{self._pages_shown}" if self.site.stateless else url
        metrics = {"deviceScaleFactor": 1, "mobile": False, **size._asdict()}
        self.call("Emulation.setDeviceMetricsOverride", metrics)
        if problem := self.call("Page.navigate", {"url": address}).get("errorText"):
            raise Fault(f"{url} could not be opened: {problem}")
        self.settle(0)
        self.call("Page.resetNavigationHistory")
        if self._pages_shown % _PAGES_PER_COLLECTION == 0:
            self.call("HeapProfiler.collectGarbage")
        # The clipboard belongs to the browser's process, and so outlives the tab.
        self.copy("")

    def evaluate(self, expression: str, as_user: bool = False) -> Any:
        """The JSON value of a JavaScript expression. Never pass an agent's text here as code."""
        options = {"returnByValue": True, "awaitPromise": True, "userGesture": as_user}
        reply = self.call("Runtime.evaluate", {"expression": expression, **options})
        if thrown := reply.get("exceptionDetails"):
            raise ScriptError(thrown.get("exception", {}).get("description", thrown["text"]).split("\n")[0])
        return reply["result"].get("value")

    def copy(self, text: str) -> None:
        self.evaluate(f"window.__truegym?.copy?.({json.dumps(text)})", as_user=True)

    def settle(self, seconds: float) -> None:
        """Advance the page's clock, and wait for the loads that this or earlier input started."""
        milliseconds = round(seconds * 1000)
        for _ in range(_MAX_SETTLING_ROUNDS):
            self._await_loads()
            before = self._activity
            try:
                self.evaluate(f"window.__truegym?.settle({milliseconds})")
            except Rejected:
                continue  # The page navigated away meanwhile, so the new page gets the time instead.
            if self._activity == before:
                return
            # Content that has just loaded may set its own timers, for example to fade in.
            milliseconds = min(milliseconds, 500) if self._loading or self._requests else 0

    def await_scroll(self) -> None:
        """Wait until the last wheel event has scrolled the page, if the page can scroll."""
        with contextlib.suppress(Rejected):  # The page navigated away meanwhile.
            self.evaluate("window.__truegym?.awaitScroll()")

    def close(self) -> None:
        self.devtools.handlers = {}
        self.devtools.call("Target.disposeBrowserContext", {"browserContextId": self._context})

    def _await_loads(self) -> None:
        seconds = TIMEOUT_S if self.site.folder else _LIVE_REQUEST_TIMEOUT_S
        if not self.devtools.wait_until(lambda: not (self._loading or self._requests), seconds):
            self._loading.clear()
            self._requests.clear()

    def _register_handlers(self) -> None:
        self.devtools.handlers = {
            "Fetch.requestPaused": self._answer_request,
            "Network.requestWillBeSent": self._track_request,
            "Network.responseReceived": self._handle_response,
            "Network.loadingFinished": lambda event, _: self._requests.discard(event["requestId"]),
            "Network.loadingFailed": self._handle_failure,
            "Page.frameStartedLoading": self._track_load,
            "Page.frameRequestedNavigation": self._note_activity,
            "Page.frameNavigated": self._handle_navigation,
            "Page.frameStoppedLoading": lambda event, _: self._loading.discard(event["frameId"]),
            "Page.frameDetached": lambda event, _: self._loading.discard(event["frameId"]),
            "Page.javascriptDialogOpening": self._accept_dialog,
            "Inspector.targetCrashed": self._handle_crash,
        }

    def _note_activity(self, event: Json, session: str | None) -> None:
        self._activity += 1

    def _track_load(self, event: Json, session: str | None) -> None:
        self._activity += 1
        self._loading.add(event["frameId"])

    def _handle_navigation(self, event: Json, session: str | None) -> None:
        if event["frame"]["id"] == self._target:
            self._requests.clear()  # No event reports the end of the previous page's requests.

    def _track_request(self, event: Json, session: str | None) -> None:
        # A worker's script has no loader, and its end is reported to the worker alone.
        if event["loaderId"] and event.get("type") not in ("EventSource", "Media", "Ping", "Other"):
            self._activity += 1
            self._requests.add(event["requestId"])

    def _handle_response(self, event: Json, session: str | None) -> None:
        # A body that the page never reads never finishes.
        if event["type"] == "Fetch" and (event["response"]["status"] >= 400 or self.site.folder):
            self._requests.discard(event["requestId"])

    def _handle_failure(self, event: Json, session: str | None) -> None:
        self._requests.discard(event["requestId"])
        # Other errors can be the page's or the agent's doing, such as input that crashes a server's handler.
        self.was_refused |= event["errorText"] == "net::ERR_CONNECTION_REFUSED"

    def _accept_dialog(self, event: Json, session: str | None) -> None:
        answer = {"accept": True, "promptText": event.get("defaultPrompt", "")}
        self.devtools.notify("Page.handleJavaScriptDialog", answer, session)

    def _handle_crash(self, event: Json, session: str | None) -> None:
        if session == self.session:
            raise Fault("the browser's page has crashed or was killed; reset to get a new one")

    def _answer_request(self, event: Json, session: str | None) -> None:
        url, request = event["request"]["url"], {"requestId": event["requestId"]}
        if not self.site.contains(url):
            # An aborted navigation leaves the page where it was, as if the link were dead.
            self.devtools.notify("Fetch.failRequest", {**request, "errorReason": "Aborted"})
        elif self.site.folder is None:
            self.devtools.notify("Fetch.continueRequest", request)
        else:
            self.devtools.notify("Fetch.fulfillRequest", {**request, **_build_response(self.site, url)})


def _build_response(site: Site, url: str) -> Json:
    status, mime_type, body = 404, "text/plain", b"Not found"
    if (path := site.find_file(url)) is not None:
        try:
            body = path.read_bytes()
            status, mime_type = 200, guess_content_type(path, body)
        except PermissionError:
            status, body = 403, b"Not readable"
        except OSError as error:
            raise Fault(f"the page's file {path.name} could not be read: {error.strerror}") from None
    elif site.folder and not site.folder.is_dir():
        raise Fault("the folder of the task's pages is gone")
    headers = [{"name": "Content-Type", "value": mime_type}]
    if site.stateless:
        headers.append({"name": "Cache-Control", "value": "max-age=31536000, immutable"})
    return {"responseCode": status, "responseHeaders": headers, "body": base64.b64encode(body).decode()}
