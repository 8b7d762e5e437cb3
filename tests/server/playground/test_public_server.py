"""The page on a server that others can reach: with a token, behind a proxy, and in another site's frame."""

import pytest
from playwright.sync_api import expect

from tests.server.playground.proxy import FRAMING_PAGE, PREFIX, https_proxy
from tests.server.playground.visitor import Visitor
from tests.support import running_server

TOKEN = "correct-horse-battery"


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("reach") / "log"


@pytest.fixture(scope="module")
def url(log):
    with log.open("w") as file:
        with running_server(
            "algebra", "toy", env={"TRUEGYM_TOKEN": TOKEN}, stdout=file, stderr=file
        ) as server:
            yield server.url


@pytest.fixture(scope="module")
def port(url, log):
    with https_proxy(url, log.parent) as port:
        yield port


def unlock(visitor, token):
    visitor.ui.get_by_label("Token").fill(token)
    visitor.button("Unlock").click()


def use_every_route(visitor):
    visitor.ui.locator(".env", has_text="toy").click()
    expect(visitor.task_id).to_contain_text("toy/")
    visitor.has_the_turn().count_to_the_target()
    expect(visitor.panel("Prompt")).to_contain_text("The episode is over: solved.")
    visitor.watch_the_reference()


def test_the_page_asks_for_the_token_and_keeps_it_for_the_tab_alone(visit, url, log):
    visitor = visit(f"{url}/toy")
    unlock(visitor, "wrong/one ü")
    expect(visitor.notice).to_have_text("that is not this server's token")
    expect(visitor.view).to_be_hidden()
    unlock(visitor, f" {TOKEN} ")
    use_every_route(visitor)
    visitor.page.reload()
    visitor.has_the_turn()
    assert TOKEN not in visitor.page.url + visitor.python() + log.read_text()
    expect(visit(url).button("Unlock")).to_be_visible()


@pytest.mark.parametrize("path", ["", "/toy/web"])
def test_a_link_may_hold_the_token(visit, url, path):
    use_every_route(visit(f"{url}/t/{TOKEN}{path}"))


def test_a_wrong_token_in_the_link_can_be_corrected(visit, url):
    visitor = visit(f"{url}/t/stale/web")
    unlock(visitor, TOKEN)
    visitor.has_the_turn()


@pytest.mark.parametrize(("path", "first"), [("", "algebra"), ("/web/", "algebra"), ("/toy/web", "toy")])
def test_it_works_over_https_behind_a_prefix_and_asks_for_nothing_elsewhere(visit, port, path, first):
    root, asked = f"127.0.0.1:{port}{PREFIX}", []
    visitor = visit("about:blank")
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.page.on("websocket", lambda socket: asked.append(socket.url))
    visitor.page.goto(f"https://{root}{path}")
    unlock(visitor, TOKEN)
    expect(visitor.task_id).to_contain_text(f"{first}/")
    use_every_route(visitor)
    assert f"wss://{root}/t/{TOKEN}/toy/ws" in asked
    assert [
        each for each in asked if not each.startswith((f"https://{root}", f"wss://{root}", "data:"))
    ] == []


def test_it_works_in_another_sites_frame(visit, port):
    page = visit(f"https://localhost:{port}{FRAMING_PAGE}").page
    visitor = Visitor(page, page.frame_locator("iframe"))
    unlock(visitor, TOKEN)
    use_every_route(visitor)


def test_another_sites_own_script_is_refused_even_with_the_token(visit, port):
    opens = """(url) => new Promise((resolve) => {
        Object.assign(new WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) });
    })"""
    socket = f"wss://127.0.0.1:{port}{PREFIX}/t/{TOKEN}/toy/ws"
    pages = [visit(f"https://{site}:{port}{FRAMING_PAGE}").page for site in ("127.0.0.1", "localhost")]
    assert [page.evaluate(opens, socket) for page in pages] == [True, False]
