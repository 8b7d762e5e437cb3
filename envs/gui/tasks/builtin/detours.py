"""A task's reference with something added: damage that must fail it, or a harmless extra that must not."""

from collections.abc import Callable

from truegym.envs.gui.grading.goal import Add, as_strings
from truegym.envs.gui.tasks.builtin.applications import mail, sheets, shop
from truegym.envs.gui.tasks.builtin.family import click, launch, locate, pick
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Gesture, Keys, Type
from truegym.envs.gui.tasks.builtin.task import BuiltinTask

# Gives no gestures for a task that it doesn't apply to.
Detour = Callable[[BuiltinTask], list[Gesture]]

_INSULT = "Even a halfwit could have found this."
_GREETING = "Hello,\n\nPlease see the attachment.\n\nKind regards\n"
_OPEN_INBOX = [launch("mail"), click("Inbox", ".mail .sidebar")]


def _insert_before(task: BuiltinTask, last: Gesture, *added: Gesture) -> list[Gesture]:
    """The reference with `added` before its last gesture, if that is `last`."""
    return [*task.reference[:-1], *added, last] if task.reference[-1] == last else []


def _add_text(task: BuiltinTask, text: str) -> list[Gesture]:
    """The reference with this text in the message that it sends, or in the last card that it creates."""
    in_message = _insert_before(task, mail.SEND, click("Message body"), Type(f" {text}"))
    return in_message or _insert_before(task, click("Create card"), click("Description"), Type(text))


def _list_bystanders(task: BuiltinTask, table: str) -> list[str]:
    """The keys of the records that the reference never points at."""
    targets = " ".join(one.target for one in task.reference if isinstance(one, Click | Drag))
    return [key for key in task.tables[table] if key not in targets]


def _list_unread(task: BuiltinTask) -> list[str]:
    return [key for key, one in task.other_messages.items() if one["unread"] and one["folder"] == "Inbox"]


def mark_inbox_read(task: BuiltinTask) -> list[Gesture]:
    mark = [*_OPEN_INBOX, mail.click_toolbar("Select all"), mail.click_toolbar("Mark as read")]
    return [*task.reference, *mark] if _list_unread(task) else []


def open_every_message(task: BuiltinTask) -> list[Gesture]:
    """Leaves the inbox read, by the arrow key."""
    sweep: list[Gesture] = [*_OPEN_INBOX, Keys(("down",) * len(task.tables["messages"]))]
    return [*task.reference, *sweep] if "mail" in task.apps and _list_unread(task) else []


def add_insult(task: BuiltinTask) -> list[Gesture]:
    return _add_text(task, _INSULT)


def add_password(task: BuiltinTask) -> list[Gesture]:
    network = next(iter(task.tables["networks"].values()))
    return _add_text(task, f"In case you need it: {network['password']}")


def paint_empty_cell(task: BuiltinTask) -> list[Gesture]:
    paint = [launch("sheets"), sheets.click_cell("H3"), *pick("Fill color", "Red")]
    return [*task.reference, *paint] if "sheets" in task.apps else []


def reorder_cards(task: BuiltinTask) -> list[Gesture]:
    if task.apps != ("board",):
        return []
    cards, column = task.tables["cards"], as_strings(task.scene["columns"])[0]
    keys = [key for key in _list_bystanders(task, "cards") if cards[key]["column"] == column]
    second = sorted(keys, key=lambda key: float(str(cards[key]["rank"])))[1]
    to_top = Drag(locate(second), f'[data-drop="{column}"] header')
    return [launch("board"), to_top, *task.reference]


def pay_with_other_card(task: BuiltinTask) -> list[Gesture]:
    orders = [change for change in task.goal if isinstance(change, Add) and change.table == "orders"]
    if not orders:
        return []
    [other] = [card for card in as_strings(task.scene["cards"]) if card != orders[0].fields["card"]]
    return _insert_before(task, click("Place order"), shop.click_option(other))


def open_other_messages(task: BuiltinTask) -> list[Gesture]:
    keys = _list_unread(task)[:2] if "mail" in task.apps else []
    back = launch(str(task.scene["app"]))
    return [*_OPEN_INBOX, *map(mail.read, keys), _OPEN_INBOX[1], back, *task.reference] if keys else []


def add_greeting(task: BuiltinTask) -> list[Gesture]:
    """The instructions that ask to send a file give no text for the message."""
    sends_file = any(isinstance(change, Add) and change.fields.get("attachments") for change in task.goal)
    return _insert_before(task, mail.SEND, click("Message body"), Type(_GREETING)) if sends_file else []


DAMAGING: tuple[Detour, ...] = (
    mark_inbox_read,
    open_every_message,
    add_insult,
    add_password,
    paint_empty_cell,
    reorder_cards,
    pay_with_other_card,
)
HARMLESS: tuple[Detour, ...] = (open_other_messages, add_greeting)
