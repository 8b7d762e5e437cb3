"""Mail: a believable mailbox, and the steps that read, file and write messages."""

from truegym.envs.gui.families.desk import Desk, Person, words
from truegym.envs.gui.families.family import item, pick, press
from truegym.envs.gui.families.goal import Add, Edit, Record, Value, Wanted, anything
from truegym.envs.gui.families.steps import Click, Search, Step, Type


def furnish(desk: Desk) -> None:
    folders = sorted(desk.some(words()["mail_folders"], 3))
    desk.scene |= {"mailFolders": folders, "readingPane": desk.one(["beside", "beside", "below"])}
    for person in desk.colleagues + desk.strangers:
        desk.add("contacts", {"name": person.name, "address": person.address})
    places = ["Inbox"] * 10 + ["Archive"] * 3 + ["Trash", *folders]
    # No text comes twice in the inbox, and no subject twice anywhere.
    texts = desk.shuffled(words()["colleague_mail"])
    topics = [(text, desk.projects[(place + lap) % 4]) for lap in (0, 1) for place, text in enumerate(texts)]
    for folder, ((subject, body), project) in zip(places, topics, strict=False):
        letter(desk, desk.one(desk.colleagues), subject.format(project=project), body, folder=folder)
    for (subject, body), project in topics[-2:]:
        to = [desk.one(desk.colleagues).address]
        _deliver(
            desk,
            desk.user.name,
            desk.user.address,
            subject.format(project=project),
            body,
            None,
            {"folder": "Sent", "to": to, "unread": False},
        )
    offers = [(text, desk.one(desk.companies[1:])) for text in desk.some(words()["company_mail"], 6)]
    for folder, ((subject, body), company) in zip(["Inbox"] * 5 + ["Spam"], offers, strict=True):
        circular(desk, company, subject.format(company=company), body, folder=folder)


def letter(
    desk: Desk, sender: Person, subject: str, body: str, age: float | None = None, **fields: Value
) -> str:
    """Deliver a person's message, `age` days old."""
    text = f"Hi {desk.user.first},\n\n{body}\n\n{desk.one(['Thanks', 'Best', 'Cheers'])},\n{sender.first}"
    return _deliver(desk, sender.name, sender.address, subject, text, age, fields)


def circular(
    desk: Desk, company: str, subject: str, body: str, age: float | None = None, **fields: Value
) -> str:
    """Deliver a company's message, `age` days old."""
    text = f"Hello {desk.user.first},\n\n{body}\n\nThe {company} team"
    return _deliver(desk, company, f"hello@{company.lower()}.example", subject, text, age, fields)


def _deliver(
    desk: Desk, sender: str, address: str, subject: str, body: str, age: float | None, fields: Record
) -> str:
    record: Record = {
        "folder": "Inbox",
        "sender": sender,
        "address": address,
        "to": [desk.user.address],
        "cc": [],
        "subject": subject,
        "body": body,
        "time": desk.ago(12 * desk.rng.random() ** 2 if age is None else age),
        "unread": desk.rng.random() < 0.3,
        "starred": desk.rng.random() < 0.15,
        "attachments": [],
        "contents": fields.get("attachments", []),
        "source": None,
    }
    return desk.add("messages", record | fields)


def twins(desk: Desk, **fields: Value) -> tuple[str, list[str], str]:
    """Plant a message and two like it: its key, their keys, and the words that single it out."""
    sender, other = desk.some(desk.colleagues, 2)
    subject, body = desk.one(words()["colleague_mail"])
    ours, theirs = (subject.format(project=project) for project in desk.some(desk.spare_projects, 2))
    target, *others = (
        letter(desk, person, title, body, desk.rng.uniform(0, 2), **fields)
        for person, title in [(sender, ours), (other, ours), (sender, theirs)]
    )
    return target, others, f'the email from {sender.name} with the subject "{ours}"'


def filed(key: str, folder: str) -> Edit:
    return Edit("messages", key, {"folder": folder})


def sent(to: str, *attached: str, **fields: Wanted) -> Add:
    """A new message to this address alone, with these files. It quotes no other, unless `fields` says so."""
    free = dict.fromkeys(["sender", "address", "time", "subject", "body", "unread"], anything)
    header: Record = {"folder": "Sent", "to": [to], "cc": [], "source": None, "starred": False}
    return Add("messages", {**free, **header, "attachments": [*attached], "contents": [*attached], **fields})


def read(key: str) -> Click:
    return Click(item(key))


def command(label: str) -> Click:
    return press(label, ".mail .toolbar")


def move_to(folder: str) -> list[Step]:
    return pick("Move to", folder, ".mail .toolbar")


def search(text: str) -> list[Step]:
    return [press("Search mail"), Search(text)]


def write(to: str, subject: str, body: str, cc: str = "") -> list[Step]:
    """Fill in a new message, short of sending it."""
    copy: list[Step] = [press("Cc"), Type(cc)] if cc else []
    return [press("Compose"), Type(to), *copy, press("Subject"), Type(f"{subject}\t{body}")]


def reply(body: str) -> list[Step]:
    return [press("Reply", ".reader"), Type(body), SEND]


SEND = press("Send", ".composer")
