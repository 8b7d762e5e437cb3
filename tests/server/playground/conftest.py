import pytest
from playwright.sync_api import sync_playwright

from tests.server.playground.visitor import Visitor
from tests.support import need_program


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need_program("chromium-headless-shell"))


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. No page may throw, open a dialog, or break its security policy."""
    contexts, trouble = [], []

    def opened(url, **options):
        context = browser.new_context(reduced_motion="reduce", ignore_https_errors=True, **options)
        contexts.append(context)
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
        page.on("console", lambda message: "Security Policy" in message.text and trouble.append(message.text))
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(url)
        return Visitor(page)

    yield opened
    for context in contexts:
        context.close()
    assert trouble == []
