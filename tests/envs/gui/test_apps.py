"""The applications as a user meets them: other honest routes, undo, odd text, and what stays unseen."""

import json
import re

import pytest

from benchmarks.gui_families import start, unwatched
from tests.support import missing
from truegym.envs.gui.browser import why_unavailable
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.families.desk import APPS
from truegym.envs.gui.families.family import item, launch, pick, press
from truegym.envs.gui.families.kits import board, files, mail, settings, sheets
from truegym.envs.gui.families.steps import Click, DoubleClick, Drag, Keys, Type
from truegym.envs.gui.families.task import APPS_FOLDER, STATE_SCRIPT
from truegym.envs.gui.models import GuiAction
from truegym.envs.gui.reference import built_in, perform

if reason := why_unavailable():
    missing(reason)

MARKUP = '<img src=x onerror="document.title=1"><b>漢字'


class User:
    def __init__(self, env):
        self.env = env

    def begin(self, family):
        start(self.env, family, seed=0)
        self.task = built_in(self.env)
        return self.task

    def do(self, *steps):
        for action in perform(self.env, steps):
            self.send(action.command)

    def send(self, command):
        self.env.advance(self.env.world, GuiAction(command=command))  # costs no step, so has no limit

    def state(self):
        return json.loads(self.env.screen.evaluate(STATE_SCRIPT))

    def faults(self):
        return self.task.faults(self.env.screen.evaluate(STATE_SCRIPT))

    def page_text(self):
        return self.env.screen.evaluate("document.body.textContent")


@pytest.fixture(scope="module")
def user():
    env = unwatched()
    yield User(env)
    env.close()


def ctrl(key):
    return Keys(("ctrl", key))


def test_the_sources_use_no_network_clock_chance_animation_or_markup_from_text():
    banned = re.compile(
        r"https?://(?!www\.w3\.org)|fetch\(|\bDate\(|Date\.now|Math\.random|set(Timeout|Interval)|innerHTML"
        r"|insertAdjacentHTML|\beval\(|new Function|transition\s*:|animation\s*:"
    )
    sources = [path for path in APPS_FOLDER.rglob("*") if path.is_file()]
    assert len(sources) > 20
    assert [path.name for path in sources if banned.search(path.read_text(encoding="utf-8"))] == []


def test_looking_through_every_application_changes_nothing_and_fits_the_smallest_screen(user):
    task = user.begin("mail-star")
    overflowing = """[...document.querySelectorAll(".window, .toolbar, .board-header, .shop-header")]
        .filter((bar) => bar.scrollWidth > bar.clientWidth).length"""
    for app in APPS:
        user.do(launch(app))
        assert user.env.screen.evaluate(overflowing) == 0, app
    assert user.state() == task.tables


def test_two_resets_look_the_same_to_the_pixel(user):
    pictures = set()
    for _ in range(2):
        user.begin("board-move")
        pictures.add(ChromiumScreen.capture(user.env.screen))
    assert len(pictures) == 1


def test_a_figure_in_a_message_is_nowhere_in_the_page_until_the_message_is_opened(user):
    task = user.begin("invoices-to-sheet")
    amounts = [change.fields["input"] for change in task.goal]
    user.do(launch("mail"))
    exposed = user.env.screen.accessibility_tree() + user.env.screen.evaluate("document.body.outerHTML")
    assert "Invoice INV-" in exposed
    assert not any(amount in exposed for amount in amounts)
    [key] = [key for key, message in task.tables["messages"].items() if "overstated" in message["body"]]
    user.do(mail.read(key))
    assert any(amount in user.env.screen.accessibility_tree() for amount in amounts)


def test_a_wrong_deletion_can_be_undone_and_a_message_can_be_dragged_to_its_folder(user):
    [change] = user.begin("mail-dismiss").goal
    user.do(mail.command("Select all"), Keys(("delete",)), press("Undo", ".toast"))
    assert user.state() == user.task.tables
    user.do(Drag(item(change.key), f'[data-drop="{change.fields["folder"]}"]'))
    assert user.faults() == []


def test_a_message_to_something_that_is_no_address_is_not_sent(user):
    task = user.begin("mail-star")
    user.do(*mail.write("nobody at all", "Hello", "Text"), mail.SEND)
    assert "is not an email address" in user.page_text()
    assert user.state() == task.tables


def test_a_file_can_be_moved_by_cut_and_paste(user):
    removal, addition = user.begin("files-drag").goal
    user.do(Click(files.entry(removal.key)), ctrl("x"), files.visit(files.parent_of(addition.key)), ctrl("v"))
    assert user.faults() == []


def test_a_name_that_is_taken_or_holds_a_slash_is_refused(user):
    task = user.begin("files-trash")
    user.do(files.visit("Home"), *files.new_folder("Music"))
    assert "already exists" in user.page_text()
    user.do(Type("/a\n"))
    assert "cannot contain" in user.page_text()
    assert user.state() == task.tables


def test_a_card_can_be_moved_by_its_status_and_another_dragged_away_and_back(user):
    task = user.begin("board-move")
    [change] = task.goal
    other, card = next(pair for pair in task.tables["cards"].items() if pair[0] != change.key)
    away = next(column for column in task.scene["columns"] if column != card["column"])
    user.do(*board.drag(other, away), *board.edit(change.key, status=change.fields["column"]))
    assert user.faults()
    user.do(*board.drag(other, card["column"]))
    assert user.faults() == []


def test_a_cell_can_be_reached_by_name_and_filled_by_pasting(user):
    [change] = user.begin("sheet-edit-cell").goal
    user.do(press("Name box"), Type(change.key.split("!")[1] + "\n"))
    user.send(f"pyperclip.copy('{change.fields['input']}.00'); pyautogui.hotkey('ctrl', 'v')")
    assert user.faults() == []


def test_a_formula_can_be_built_by_pointing_and_copied_down_a_column(user):
    heading, first, *rest = user.begin("sheet-computed-column").goal
    letter, sign = ("D", "*") if heading.fields["input"] == "Value" else ("E", "-")
    user.do(launch("sheets"), sheets.show("Inventory"), *sheets.enter("G1", heading.fields["input"]))
    user.do(Type("="), Click(sheets.cell("C2")), Type(sign), Click(sheets.cell(f"{letter}2")), Type("\n"))
    assert user.state()["cells"][first.key]["input"] == f"=C2{sign}{letter}2"
    column = Drag(sheets.cell("G3"), sheets.cell(rest[-1].key.split("!")[1]))
    user.do(Keys(("up",)), ctrl("c"), column, ctrl("v"))
    assert user.faults() == []


def test_formulas_compute_or_name_their_error_and_never_run_as_script(user):
    user.begin("sheet-edit-cell")
    results = {
        "=2+3*4-(1+1)^3": "6",
        "=round(10/3,2)": "3.33",
        "=SUM(A1:A2,0.1,0.2": "0.3",
        "$1,200.50": "1200.5",
        "=1/0": "#DIV/0!",
        "=alert(1)": "#NAME?",
        "=1+": "#ERROR!",
        "=A1*2": "#VALUE!",
        "=G9": "#CIRCULAR!",
    }
    user.do(Click(sheets.cell("G1")), Type("\n".join(results) + "\n"))
    cells = [user.state()["cells"][f"Inventory!G{row + 1}"] for row in range(len(results))]
    assert [str(cell.get("result", cell["input"])) for cell in cells] == list(results.values())


def test_a_range_follows_the_rows_that_are_inserted_and_deleted(user):
    task = user.begin("sheet-edit-cell")
    user.do(*sheets.enter("G1", "=SUM(C2:C5)"), Click(sheets.cell("A3")), sheets.command("Insert row above"))
    assert user.state()["cells"]["Inventory!G1"]["input"] == "=SUM(C2:C6)"
    user.do(Drag(sheets.cell("A5"), sheets.cell("A7")), sheets.command("Delete row"))
    assert user.state()["cells"]["Inventory!G1"]["input"] == "=SUM(C2:C4)"
    user.do(*[ctrl("z")] * 3)
    assert user.state() == task.tables


def test_a_wrong_password_joins_no_network(user):
    task = user.begin("settings-wifi")
    network = task.goal[1].key
    user.do(launch("settings"), settings.page("Wi-Fi"), press("Connect", item(network)), Type("guess\n"))
    assert "incorrect" in user.page_text()
    assert user.state() == task.tables


def test_typed_markup_stays_text_in_every_application(user):
    task = user.begin("sheet-edit-cell")
    user.send(f"pyperclip.copy({MARKUP!r})")
    paste, enter = ctrl("v"), Keys(("enter",))
    routes = {
        "sheets": [DoubleClick(sheets.cell("G2")), paste, enter],
        "files": [files.command("New folder"), paste, enter],
        "board": [press("New card"), paste, *pick("Label", "Bug", ".dialog"), press("Create card")],
        "shop": [press("Search products"), paste],
        "settings": [settings.page("About"), press("Rename"), paste, enter],
        "mail": [press("Compose"), Type(f"{task.scene['address']}\t\t"), paste, mail.SEND, press("Sent")],
    }
    for app, steps in routes.items():
        user.do(launch(app), *steps)
        assert MARKUP in user.page_text(), app
        assert user.env.screen.evaluate("document.images.length") == 0
