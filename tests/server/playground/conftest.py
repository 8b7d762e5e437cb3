import pytest

from tests.server.playground.visitor import Visitor


@pytest.fixture
def visit(browser):
    """Opens a URL as a new visitor. No page may throw, open a dialog, or break its security policy."""
    contexts, problems = [], []

    def open_page(url, **options):
        context = browser.new_context(reduced_motion="reduce", ignore_https_errors=True, **options)
        contexts.append(context)
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        page.on(
            "console", lambda message: "Security Policy" in message.text and problems.append(message.text)
        )
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto(url)
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
