"""Drive the playground in a real browser, as a visitor would."""

import contextlib
import io
import json
import re

from playwright.sync_api import expect

from tests.support import eventually

expect.set_options(timeout=120_000)

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script><marquee>m</marquee>"
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


class Visitor:
    """`page` is the browser's tab, and `ui` the playground in it: the tab itself, or a frame."""

    def __init__(self, page, ui=None):
        self.page = page
        self.ui = ui or page
        self.view = self.ui.locator("#view")
        self.status = self.ui.locator("#status")
        self.notice = self.ui.locator("#notice")
        self.score = self.ui.locator("#score")
        self.task_id = self.ui.locator("#task-id")
        self.steps = self.ui.locator(".steps li:not(:first-child)")

    def button(self, name):
        return self.ui.get_by_role("button", name=name, exact=True)

    def has_the_turn(self):
        expect(self.ui.locator("#play:not([inert]) #status")).to_have_text("Your turn")
        return self

    @contextlib.contextmanager
    def stepping(self):
        """Check that the block takes exactly one step, and wait for it."""
        taken = self.steps.count()
        yield
        expect(self.steps).to_have_count(taken + 1)

    def let_time_pass(self):
        """Advance the page's clock. It is paused so that a busy machine can't split one gesture into two."""
        self.page.clock.run_for(2000)

    def watch_the_reference(self):
        self.button("Watch the reference").click()
        eventually(lambda: self.let_time_pass() or "Solved by the reference" in self.status.inner_text(), 240)

    def panel(self, name):
        self.button(name).click()
        return self.ui.locator(".panel")

    def reset_with(self, arguments):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        self.panel("Arguments").get_by_label("Reset arguments").fill(text)
        self.button("Reset with these").click()

    def play_own(self, task):
        self.reset_with({"task": task})
        expect(self.task_id).to_contain_text("/own/")
        return self.has_the_turn()

    def python(self):
        listing = self.panel("Python").locator("pre")
        expect(listing).to_have_text(re.compile("^import truegym"))
        return listing.text_content()

    def run_python(self):
        """Run the Python that the page shows, and return its last observation."""
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(self.python(), names)
        return names["observation"]

    def count(self, add, note=""):
        """Take a step of the toy environment."""
        self.view.get_by_label("add").fill(str(add))
        self.view.get_by_label("note").fill(note)
        with self.stepping():
            self.button("Step").click()

    def fact(self, name):
        """A field of the observation, in the view that is made from a schema."""
        return self.view.locator(f"dt:text-is('{name}') + dd")

    def count_to_the_target(self):
        while left := int(self.fact("target").inner_text()) - int(self.fact("count").inner_text()):
            self.count(min(3, left))
        expect(self.status).to_contain_text("Solved by you")

    def sees_markup_as_text(self, *places):
        for place in places:
            expect(place).to_contain_text(MARKUP)
        assert self.ui.locator("marquee, body script, img[src=x]").count() == 0

    def fits_the_screen(self):
        width = self.page.viewport_size["width"]
        return self.page.evaluate("document.documentElement.scrollWidth") <= width
