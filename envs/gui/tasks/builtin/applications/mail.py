"""Mail: a realistic mailbox, and the gestures that read, file and write messages."""

from datetime import datetime

from truegym.envs.gui.grading.goal import Add, Edit, Expected, Record, Rule, Value
from truegym.envs.gui.grading.notes import accept_note
from truegym.envs.gui.tasks.builtin.computer import Computer, Person, load_words
from truegym.envs.gui.tasks.builtin.family import click, locate
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture, Search, Type

SEND = click("Send", ".composer")


def populate(pc: Computer) -> None:
    folders = sorted(pc.sample(load_words()["mail_folders"], 3))
    pc.scene |= {"mailFolders": folders, "readingPane": pc.choose(["beside", "beside", "below"])}
    for person in pc.colleagues + pc.strangers:
        pc.add("contacts", {"name": person.name, "address": person.address})
    places = ["Inbox"] * 10 + ["Archive"] * 3 + ["Trash", *folders]
    # No body occurs twice in the inbox, and no subject occurs twice anywhere.
    texts = pc.shuffle(load_words()["colleague_mail"])
    topics = [(text, pc.projects[(index + lap) % 4]) for lap in (0, 1) for index, text in enumerate(texts)]
    for folder, ((subject, body), project) in zip(places, topics, strict=False):
        add_message(pc, pc.choose(pc.colleagues), subject.format(project=project), body, folder=folder)
    for (subject, body), project in topics[-2:]:
        fields: Record = {"folder": "Sent", "to": [pc.choose(pc.colleagues).address], "unread": False}
        _deliver(pc, pc.user.name, pc.user.address, subject.format(project=project), body, None, fields)
    offers = [(text, pc.choose(pc.companies[1:])) for text in pc.sample(load_words()["company_mail"], 6)]
    for folder, ((subject, body), company) in zip(["Inbox"] * 5 + ["Spam"], offers, strict=True):
        add_notice(pc, company, subject.format(company=company), body, folder=folder)


def add_message(
    pc: Computer, sender: Person, subject: str, body: str, age: float | None = None, **fields: Value
) -> str:
    """Add a message from a person, `age` days old."""
    text = f"Hi {pc.user.first},\n\n{body}\n\n{pc.choose(['Thanks', 'Best', 'Cheers'])},\n{sender.first}"
    return _deliver(pc, sender.name, sender.address, subject, text, age, fields)


def add_notice(
    pc: Computer, company: str, subject: str, body: str, age: float | None = None, **fields: Value
) -> str:
    """Add a message from a company, `age` days old."""
    text = f"Hello {pc.user.first},\n\n{body}\n\nThe {company} team"
    return _deliver(pc, company, f"hello@{company.lower()}.example", subject, text, age, fields)


def _deliver(
    pc: Computer, sender: str, address: str, subject: str, body: str, age: float | None, fields: Record
) -> str:
    record: Record = {
        "folder": "Inbox",
        "sender": sender,
        "address": address,
        "to": [pc.user.address],
        "cc": [],
        "subject": subject,
        "body": body,
        "time": pc.format_ago(12 * pc.rng.random() ** 2 if age is None else age),
        "unread": pc.rng.random() < 0.3,
        "starred": pc.rng.random() < 0.15,
        "attachments": [],
        "contents": fields.get("attachments", []),
        "source": None,
    }
    return pc.add("messages", record | fields)


def add_lookalikes(pc: Computer, **fields: Value) -> tuple[list[str], str]:
    """Add three similar messages. Returns their keys, and a description that fits only the first."""
    sender, other = pc.sample(pc.colleagues, 2)
    subject, body = pc.choose(load_words()["colleague_mail"])
    ours, theirs = (subject.format(project=project) for project in pc.sample(pc.spare_projects, 2))
    headers = [(sender, ours), (other, ours), (sender, theirs)]
    keys = [add_message(pc, who, title, body, pc.rng.uniform(0, 2), **fields) for who, title in headers]
    return keys, f'the email from {sender.name} with the subject "{ours}"'


def expect_folder(key: str, folder: str) -> Edit:
    return Edit("messages", key, {"folder": folder})


def expect_sent(pc: Computer, to: str, *attached: str, subject: Rule, body: Rule, **fields: Expected) -> Add:
    """A new message to this address only, with these files. Without `source`, it quotes no other message."""
    record: dict[str, Expected] = {
        "folder": "Sent",
        "sender": pc.user.name,
        "address": pc.user.address,
        "to": [to],
        "cc": [],
        "subject": subject,
        "body": body,
        "time": pc.scene["now"],
        "unread": False,
        "starred": False,
        "attachments": [*attached],
        "contents": [*attached],
        "source": None,
    }
    return Add("messages", record | fields)


def accept_cover_note(pc: Computer, to: Person, *facts: str, keeping: str = "") -> Rule:
    """A note from the user to this person, which may name them both and repeat `facts`."""
    return accept_note(pc.user.address, to.address, *facts, keeping=keeping)


def list_facts(pc: Computer, key: str) -> list[str]:
    """What a note about this message may repeat: its sender, subject, text and date."""
    sent = datetime.fromisoformat(pc.get_text("messages", key, "time"))
    date = f"{sent:%A %B %b %Y %m %d} {sent.month} {sent.day}"
    return [
        date,
        *(pc.get_text("messages", key, field) for field in ("sender", "address", "subject", "body")),
    ]


def read(key: str) -> Click:
    return Click(locate(key))


def click_toolbar(label: str) -> Click:
    return click(label, ".mail .toolbar")


def search(text: str) -> list[Gesture]:
    return [click("Search mail"), Search(text)]


def write(to: str, subject: str, body: str, cc: str = "") -> list[Gesture]:
    """Fill in a new message without sending it."""
    copy: list[Gesture] = [click("Cc"), Type(cc)] if cc else []
    return [click("Compose"), Type(to), *copy, click("Subject"), Type(f"{subject}\t{body}")]
