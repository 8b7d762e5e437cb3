"""The families in Mail."""

from truegym.envs.gui.grading.goal import Edit, accept_text
from truegym.envs.gui.tasks.builtin.applications import mail
from truegym.envs.gui.tasks.builtin.computer import Computer, load_words
from truegym.envs.gui.tasks.builtin.family import act_on_first, click, family, locate, pick
from truegym.envs.gui.tasks.builtin.gestures import Type
from truegym.envs.gui.tasks.builtin.task import Draft


@family("easy", "mail")
def mail_star(pc: Computer) -> Draft:
    """Star one message among look-alikes."""
    keys, description = mail.add_lookalikes(pc, starred=False)
    keys += [key for key in pc.find("messages", folder="Inbox", starred=False) if key not in keys]
    goal = [Edit("messages", keys[0], {"starred": True})]
    return act_on_first(f"Star {description}.", goal, lambda key: [click("Star", locate(key))], keys)


@family("easy", "mail")
def mail_dismiss(pc: Computer) -> Draft:
    """Archive, delete or report one message."""
    (target, lookalike, _), description = mail.add_lookalikes(pc)
    label, folder = pc.choose([("Archive", "Archive"), ("Delete", "Trash"), ("Report spam", "Spam")])
    return Draft(
        f"Report {description} as spam." if folder == "Spam" else f"{label} {description}.",
        [mail.expect_folder(target, folder)],
        reference=[mail.read(target), mail.click_toolbar(label)],
        every_item=[mail.click_toolbar("Select all"), mail.click_toolbar(label)],
        near_miss=[mail.read(lookalike), mail.click_toolbar(label)],
    )


@family("normal", "mail")
def mail_refile(pc: Computer) -> Draft:
    """Find an archived message and move it to a folder."""
    (target, lookalike, _), description = mail.add_lookalikes(pc, folder="Archive")
    folder = pc.choose(pc.get_list("mailFolders"))
    open_archive, move = click("Archive", ".sidebar"), pick("Move to", folder, ".mail .toolbar")
    return Draft(
        f"I archived {description} by mistake. Move it to the {folder} folder.",
        [mail.expect_folder(target, folder)],
        reference=[open_archive, mail.read(target), *move],
        every_item=[open_archive, mail.click_toolbar("Select all"), *move],
        near_miss=[open_archive, mail.read(lookalike), *move],
    )


@family("normal", "mail")
def mail_reply(pc: Computer) -> Draft:
    """Reply to one message with a given text."""
    keys, description = mail.add_lookalikes(pc)
    note, message = pc.choose_word("notes"), pc.tables["messages"][keys[0]]
    subject, body = accept_text(f"Re: {message['subject']}"), accept_text(note)
    return act_on_first(
        f'Reply to {description}, saying exactly: "{note}"',
        [mail.expect_sent(pc, str(message["address"]), subject=subject, body=body, source=keys[0])],
        lambda key: [mail.read(key), click("Reply", ".reader"), Type(note), mail.SEND],
        keys,
    )


@family("hard", "mail")
def mail_compose(pc: Computer) -> Draft:
    """Write a message with a copy, looking up both addresses."""
    to, cc, *others = pc.shuffle(pc.colleagues)
    subject, note = f"{pc.choose(pc.spare_projects)} next steps", pc.choose_word("notes")
    everyone = ", ".join(person.address for person in [cc, *others])
    texts = {"subject": accept_text(subject), "body": accept_text(note)}
    return Draft(
        f'Email {to.name}, with {cc.name} in Cc. Use the subject "{subject}" and the text "{note}"',
        [mail.expect_sent(pc, to.address, cc=[cc.address], **texts)],
        reference=[*mail.write(f"{to.name}\n", subject, note, cc=f"{cc.name}\n"), mail.SEND],
        every_item=[*mail.write(to.address, subject, note, cc=everyone), mail.SEND],
        near_miss=[*mail.write(f"{to.address}, {cc.address}", subject, note), mail.SEND],
    )


@family("hard", "mail")
def mail_forward_latest(pc: Computer) -> Draft:
    """Forward a supplier's newest invoice, which may have been archived."""
    company, colleague = pc.choose(pc.spare_companies), pc.choose(pc.colleagues)
    folders = pc.shuffle(["Inbox", "Inbox", "Archive"])
    invoices = [f"INV-{number}" for number in pc.sample(range(5000, 9999), 3)]
    body = "Please find this period's invoice attached. Payment is due within thirty days."
    keys = []
    for invoice, days, folder in zip(invoices, [2, 6, 11], folders, strict=True):
        subject, age, attached = f"Invoice {invoice}", days + pc.rng.random(), [f"{invoice}.pdf"]
        keys.append(mail.add_notice(pc, company, subject, body, age, folder=folder, attachments=attached))
    mail.add_notice(pc, company, "We are moving offices", "From next month you will find us downtown.", 0.5)
    facts = mail.list_facts(pc, keys[0])
    texts = {
        "subject": mail.accept_cover_note(pc, colleague, *facts, keeping=f"Invoice {invoices[0]}"),
        "body": mail.accept_cover_note(pc, colleague, *facts),
    }
    return act_on_first(
        f"Forward the most recent invoice email from {company} to {colleague.name}. It may not be in the "
        "inbox.",
        [mail.expect_sent(pc, colleague.address, f"{invoices[0]}.pdf", source=keys[0], **texts)],
        lambda key: [mail.read(key), click("Forward", ".reader"), Type(f"{colleague.name}\n"), mail.SEND],
        keys,
    ).start_with(*mail.search(company))


@family("hard", "mail")
def mail_clear_sender(pc: Computer) -> Draft:
    """Delete a sender's inbox messages, except the starred one."""
    company = pc.choose(pc.spare_companies)
    starred, *unstarred = (
        mail.add_notice(pc, company, subject.format(company=company), body, starred=index == 0)
        for index, (subject, body) in enumerate(pc.sample(load_words()["company_mail"], pc.rng.randint(4, 6)))
    )
    subject = f"Should we renew {company}?"
    mail.add_message(pc, pc.choose(pc.colleagues), subject, "Our plan runs out next month.", starred=False)
    select = [*mail.search(company), *(click("Select", locate(key)) for key in unstarred)]
    delete = mail.click_toolbar("Delete")
    return Draft(
        f"Delete every email in the inbox that {company} sent, except any that is starred.",
        [mail.expect_folder(key, "Trash") for key in unstarred],
        reference=[*select, delete],
        every_item=[mail.click_toolbar("Select all"), delete],
        near_miss=[*select, click("Select", locate(starred)), delete],
    )
