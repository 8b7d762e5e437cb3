"""Families in Mail."""

from truegym.envs.gui.families.desk import Desk, strings, words
from truegym.envs.gui.families.family import Plan, each, family, item, one_of_many, press
from truegym.envs.gui.families.goal import Edit, says
from truegym.envs.gui.families.kits import mail
from truegym.envs.gui.families.steps import Step, Type


@family("easy", "mail")
def mail_star(desk: Desk) -> Plan:
    """Star one message among look-alikes."""
    target, twins, spoken = mail.twins(desk, starred=False)
    others = twins + [
        key for key in desk.where("messages", folder="Inbox", starred=False) if key not in (target, *twins)
    ]
    goal = [Edit("messages", target, {"starred": True})]
    return one_of_many(f"Star {spoken}.", goal, lambda key: [press("Star", item(key))], target, others)


@family("easy", "mail")
def mail_dismiss(desk: Desk) -> Plan:
    """Archive, delete or report one message."""
    target, twins, spoken = mail.twins(desk)
    label, folder, instruction = desk.one(
        [
            ("Archive", "Archive", f"Archive {spoken}."),
            ("Delete", "Trash", f"Delete {spoken}."),
            ("Report spam", "Spam", f"Report {spoken} as spam."),
        ]
    )
    return Plan(
        instruction,
        [mail.filed(target, folder)],
        reference=[mail.read(target), mail.command(label)],
        every_item=[mail.command("Select all"), mail.command(label)],
        near_miss=[mail.read(twins[0]), mail.command(label)],
    )


@family("normal", "mail")
def mail_refile(desk: Desk) -> Plan:
    """Find an archived message and move it to a folder."""
    target, twins, spoken = mail.twins(desk, folder="Archive")
    folder = desk.one(desk.listed("mailFolders"))
    archive = press("Archive", ".sidebar")
    return Plan(
        f"I archived {spoken} by mistake. Move it to the {folder} folder.",
        [mail.filed(target, folder)],
        reference=[archive, mail.read(target), *mail.move_to(folder)],
        every_item=[archive, mail.command("Select all"), *mail.move_to(folder)],
        near_miss=[archive, mail.read(twins[0]), *mail.move_to(folder)],
    )


@family("normal", "mail")
def mail_reply(desk: Desk) -> Plan:
    """Reply to one message with a given text."""
    target, twins, spoken = mail.twins(desk)
    note = desk.word("notes")
    subject = says(f"Re: {desk.text('messages', target, 'subject')}")
    goal = [
        mail.sent(desk.text("messages", target, "address"), subject=subject, body=says(note), source=target)
    ]
    instruction = f'Reply to {spoken}, saying exactly: "{note}"'
    return one_of_many(instruction, goal, lambda key: [mail.read(key), *mail.reply(note)], target, twins)


@family("hard", "mail")
def mail_compose(desk: Desk) -> Plan:
    """Write a message with a copy, looking up both addresses."""
    to, cc, *others = desk.shuffled(desk.colleagues)
    subject, note = f"{desk.one(desk.spare_projects)} next steps", desk.word("notes")
    everyone = ", ".join(person.address for person in [cc, *others])
    return Plan(
        f'Email {to.name}, with {cc.name} in Cc. Use the subject "{subject}" and the text "{note}"',
        [mail.sent(to.address, cc=[cc.address], subject=says(subject), body=says(note))],
        reference=[*mail.write(f"{to.name}\n", subject, note, cc=f"{cc.name}\n"), mail.SEND],
        every_item=[*mail.write(to.address, subject, note, cc=everyone), mail.SEND],
        near_miss=[*mail.write(f"{to.address}, {cc.address}", subject, note), mail.SEND],
    )


@family("hard", "mail")
def mail_forward_latest(desk: Desk) -> Plan:
    """Forward a supplier's newest invoice, which may have been filed away."""
    company, colleague = desk.one(desk.spare_companies), desk.one(desk.colleagues)
    folders = desk.shuffled(["Inbox", "Inbox", "Archive"])
    newest, *older = (
        mail.circular(
            desk,
            company,
            f"Invoice INV-{number}",
            "Please find this period's invoice attached. Payment is due within thirty days.",
            age + desk.rng.random(),
            folder=folder,
            attachments=[f"INV-{number}.pdf"],
        )
        for number, age, folder in zip(desk.some(range(5000, 9999), 3), [2, 6, 11], folders, strict=True)
    )
    mail.circular(desk, company, "We are moving offices", "From next month you will find us downtown.", 0.5)

    def forward(*keys: str) -> list[Step]:
        sending: list[Step] = [press("Forward", ".reader"), Type(f"{colleague.name}\n"), mail.SEND]
        return [*mail.search(company), *each(lambda key: [mail.read(key), *sending], keys)]

    attachments = strings(desk.tables["messages"][newest]["attachments"])
    return Plan(
        f"Forward the most recent invoice email from {company} to {colleague.name}. It may not be in the "
        "inbox.",
        [mail.sent(colleague.address, *attachments, source=newest)],
        reference=forward(newest),
        every_item=forward(newest, *older),
        near_miss=forward(older[0]),
    )


@family("hard", "mail")
def mail_clear_sender(desk: Desk) -> Plan:
    """Delete a sender's inbox messages, sparing the starred one."""
    company = desk.one(desk.spare_companies)
    kept, *doomed = (
        mail.circular(desk, company, subject.format(company=company), body, starred=place == 0)
        for place, (subject, body) in enumerate(desk.some(words()["company_mail"], desk.rng.randint(4, 6)))
    )
    mail.letter(
        desk,
        desk.one(desk.colleagues),
        f"Should we renew {company}?",
        "Our plan runs out next month.",
        starred=False,
    )

    def delete(keys: list[str]) -> list[Step]:
        return [*mail.search(company), *(press("Select", item(key)) for key in keys), mail.command("Delete")]

    return Plan(
        f"Delete every email in the inbox that {company} sent, except any that is starred.",
        [mail.filed(key, "Trash") for key in doomed],
        reference=delete(doomed),
        every_item=[mail.command("Select all"), mail.command("Delete")],
        near_miss=delete([*doomed, kept]),
    )
