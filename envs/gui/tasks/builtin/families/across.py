"""The families that carry information from one application to another."""

from dataclasses import replace
from posixpath import basename

from truegym.envs.gui.grading.goal import Edit, accept_text
from truegym.envs.gui.tasks.builtin.applications import board, files, mail, settings, sheets, shop
from truegym.envs.gui.tasks.builtin.applications.files import DOCUMENTS
from truegym.envs.gui.tasks.builtin.applications.sheets import FIRST_ROW
from truegym.envs.gui.tasks.builtin.applications.shop import Line
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import click, family, launch, locate, repeat
from truegym.envs.gui.tasks.builtin.gestures import Click, DoubleClick, Gesture, Type
from truegym.envs.gui.tasks.builtin.task import Draft


@family("hard", "files", "settings")
def wifi_from_note(pc: Computer) -> Draft:
    """Join a network whose password is in a text file."""
    target, *others = pc.find("networks", saved=False)
    networks, outdated = pc.tables["networks"], settings.choose_password(pc)
    name = networks[target]["name"]
    lines = [f"{networks[key]['name']}: {networks[key]['password']}" for key in pc.shuffle([target, *others])]
    text = "\n".join(["Current passwords", *lines, "", "No longer valid", f"{name}: {outdated}"])
    note = files.add_file(pc, f"{DOCUMENTS}/Wi-Fi passwords.txt", text=text, size=len(text))
    read_note = [DoubleClick(files.locate_file(note)), click("Close", ".dialog")]
    return Draft(
        f'Join the Wi-Fi network "{name}". Its password is in a text file in my Documents folder.',
        settings.expect_network(target),
        reference=settings.join(pc, target),
        every_item=repeat(lambda key: settings.join(pc, key), [*others, target]),
        near_miss=settings.join(pc, target, outdated),
        secrets=[pc.get_text("networks", target, "password")],
    ).start_with(*read_note, launch("settings"), settings.open_page("Wi-Fi"))


@family("expert", "mail", "sheets")
def invoices_to_sheet(pc: Computer) -> Draft:
    """Enter three emailed amounts in a sheet; one was corrected later."""
    table = sheets.read_rows(pc, "Invoices")
    rows, suppliers = pc.sample(range(len(table)), 3), pc.sample(pc.spare_companies, 3)
    amounts = {row: sheets.choose_amount(pc) for row in rows}
    number, corrected = table[rows[0]][1], amounts[rows[0]]
    outdated = amounts | {rows[0]: f"1{corrected}"}
    keys = []
    for row, supplier in zip(rows, suppliers, strict=True):
        table[row][0], table[row][3], table[row][4] = supplier, "", "Due"
        total = f"The total of invoice {table[row][1]} is ${outdated[row]}, due in thirty days."
        body = f"Thank you for your business this month. {total}"
        keys.append(mail.add_notice(pc, supplier, f"Invoice {table[row][1]}", body, pc.rng.uniform(2, 6)))
    total = f"The right total of {number} is ${corrected}."
    body = f"We are sorry: our last message overstated what you owe. {total}"
    keys.append(mail.add_notice(pc, suppliers[0], f"Re: Invoice {number}", body, pc.rng.uniform(0.2, 1.5)))
    sheets.write_rows(pc, "Invoices", table)

    def enter(values: dict[int, str]) -> list[Gesture]:
        return repeat(lambda row: sheets.enter(f"D{row + FIRST_ROW}", values[row]), values)

    wanted = [[*cells[:3], amounts.get(row, cells[3]), cells[4]] for row, cells in enumerate(table)]
    return Draft(
        f"Three amounts are missing from {sheets.describe(pc, 'Invoices')}. Fill them in from the "
        "suppliers' emails, taking any correction into account.",
        sheets.expect_rows(pc, "Invoices", wanted),
        reference=enter(amounts),
        every_item=enter(amounts | {row: corrected for row in range(len(table)) if row not in amounts}),
        near_miss=enter(outdated),
        secrets=[f"${amount}" for amount in amounts.values()],
    ).start_with(*mail.search("invoice"), *map(mail.read, keys), launch("sheets"), sheets.show("Invoices"))


@family("expert", "mail", "board")
def actions_to_board(pc: Computer) -> Draft:
    """Turn a meeting's open action items into cards."""
    sender, project = pc.choose(pc.colleagues), pc.choose(pc.spare_projects)
    owners = dict(zip(board.choose_new_titles(pc, pc.rng.randint(4, 5)), pc.shuffle(pc.team), strict=False))
    done, column = pc.choose(owners), pc.get_list("columns")[0]
    lines = [f"• {title} – {owners[title].first}{' (already done)' * (title == done)}" for title in owners]
    body = "Thank you all for a useful meeting today. These are the action items:\n\n" + "\n".join(lines)
    message = mail.add_message(pc, sender, f"{project} action items", body, pc.rng.uniform(0, 2))
    wanted = [title for title in owners if title != done]
    about = " ".join(mail.list_facts(pc, message))

    def create(title: str) -> list[Gesture]:
        return board.create(title, column, assignee=owners[title].name)

    return Draft(
        f"{sender.name} emailed the {project} action items. For each that is still open, create a card in "
        f'the "{column}" column of the board, with the item as its title, assigned to the person named.',
        [board.expect_card(title, column, about, assignee=owners[title].name) for title in wanted],
        reference=repeat(create, wanted),
        every_item=repeat(create, [*wanted, done]),
        near_miss=repeat(create, wanted[:-1]),
        secrets=wanted,
    ).start_with(mail.read(message), launch("board"))


@family("expert", "sheets", "shop")
def restock_from_sheet(pc: Computer) -> Draft:
    """Order what the inventory is short of."""
    table = sheets.read_rows(pc, "Inventory")
    lines = []
    for row, shortfall in zip(pc.sample(table, 3), [*pc.sample([1, 2, 3], 2), 0], strict=True):
        row[2] = str(int(row[4]) - shortfall)
        [key] = pc.find("products", name=row[0])
        lines.append(Line(key, shop.get_colors(pc, key)[0], shortfall))
    first, second, at_minimum = lines
    sheets.write_rows(pc, "Inventory", table)
    pay = shop.check_out(shop.click_option("Office"))
    return Draft(
        f"Some items in {sheets.describe(pc, 'Inventory')} have less stock than their minimum. In one "
        "shop order, buy just enough of each to reach its minimum, in any one color, sent to the Office "
        "address by Standard delivery. Leave the sheet as it is.",
        [shop.expect_order(pc, [first, second], pc.tables["addresses"]["Office"], any_color=True)],
        reference=[*shop.add_to_cart(pc, first, second), *pay],
        every_item=[*shop.add_to_cart(pc, first, second, replace(at_minimum, quantity=1)), *pay],
        near_miss=[*shop.add_to_cart(pc, first, replace(second, quantity=second.quantity + 1)), *pay],
    ).start_with(sheets.show("Inventory"), launch("shop"))


@family("expert", "mail", "shop")
def order_from_request(pc: Computer) -> Draft:
    """Buy what a colleague asked for, with the best promo code in the inbox."""
    sender, store = pc.choose(pc.strangers), str(pc.scene["shop"])
    wanted, address = shop.choose_line(pc, pc.find("products")[0], 2), shop.choose_address(pc, sender.name)
    body = (
        "I am working from home for a while, so could you order me two of the "
        f"{shop.get_name(pc, wanted.product)} in {wanted.color.lower()}? Please send them "
        f"to:\n\n{sender.name}\n{address['street']}\n{address['city']} {address['zip']}"
    )
    keys = [mail.add_message(pc, sender, "Could you order something for me?", body, pc.rng.uniform(0, 1))]
    projects = pc.sample(pc.spare_projects, 2)
    best, worse = (f"{project.upper()}{pc.rng.randint(2, 9)}{pc.rng.randint(2, 9)}" for project in projects)
    subjects = pc.shuffle([f"A thank-you from {store}", f"Your {store} member offer"])
    percents = [pc.choose([20, 25]), pc.choose([10, 15])]
    for code, percent, subject in zip([best, worse], percents, subjects, strict=True):
        pc.tables["promotions"][code] = {"percent": percent}
        offer = f"Enter {code} at checkout for {percent}% off."
        body = f"We are glad to have you with us, and this one is on the house. {offer}"
        keys.append(mail.add_notice(pc, pc.companies[1], subject, body, pc.rng.uniform(0, 3)))
    lookalikes = [shop.choose_line(pc, key) for key in shop.find_lookalikes(pc, wanted.product)]

    def pay(code: str) -> list[Gesture]:
        return shop.check_out(*shop.ship_to(address), click("Promo code"), Type(f"{code}\n"))

    return Draft(
        f"Order what {sender.name} asked for by email, to the address given there, by Standard delivery. "
        f"{store} has emailed me promo codes: use the one that saves most.",
        [shop.expect_order(pc, [wanted], address, promo=best)],
        reference=pay(best),
        every_item=[*shop.add_to_cart(pc, *lookalikes), *pay(best)],
        near_miss=pay(worse),
        secrets=[best],
    ).start_with(*map(mail.read, keys), launch("shop"), *shop.add_to_cart(pc, wanted))


@family("expert", "files", "mail")
def file_attachments(pc: Computer) -> Draft:
    """Save signed contracts from Mail into a new folder, and archive their messages."""
    project = pc.choose(pc.spare_projects)
    folder = f"{DOCUMENTS}/{project} contracts"
    attached = {}
    for company, stage in zip(pc.sample(pc.spare_companies, 3), ["signed", "signed", "draft"], strict=True):
        name = f"{company} agreement {stage}.pdf"
        body = f"The agreement for {project} is attached. Let us know if you have any questions."
        attached[mail.add_notice(pc, company, f"{project} agreement", body, attachments=[name])] = name
    *signed, unsigned = attached
    saved = [files.expect_new(f"{folder}/{attached[key]}", folder=False) for key in signed]
    archived = [mail.expect_folder(key, "Archive") for key in signed]

    def save(key: str) -> list[Gesture]:
        archive = mail.click_toolbar("Archive")
        return [mail.read(key), click("Save to Files"), *files.pick_path(folder), archive]

    return Draft(
        f'Create a folder "{basename(folder)}" in Documents. Save into it every signed {project} '
        "agreement that is attached to an email in my inbox, and archive those emails. Leave drafts alone.",
        [files.expect_new(folder, folder=True), *saved, *archived],
        reference=repeat(save, signed),
        every_item=repeat(save, attached),
        near_miss=repeat(save, [signed[0], unsigned]),
    ).start_with(*files.create_folder(basename(folder)), launch("mail"), *mail.search(project))


@family("expert", "board", "mail")
def send_card_file(pc: Computer) -> Draft:
    """Email the file that a card names to its assignee, then move the card on."""
    folder, (first_column, *_, column, done) = files.choose_subfolder(pc), pc.get_list("columns")
    paths, people = files.add_lookalikes(pc, folder), pc.sample(pc.team, 2)
    target, finished = cards = board.add_lookalikes(pc, priority="Urgent", column=first_column)
    pc.tables["cards"][finished]["column"] = done
    for key, path, person in zip(cards, paths, people, strict=False):
        description = f'Blocked until I get the file "{basename(path)}" from {files.describe(folder)}.'
        pc.tables["cards"][key] |= {"assignee": person.name, "description": description}
    title = pc.get_text("cards", target, "title")
    card = [pc.get_text("cards", target, field) for field in ("title", "number", "description", "label")]
    places = [str(pc.scene["board"]), str(pc.scene["boardKey"]), first_column, column]
    body = mail.accept_cover_note(pc, people[0], *card, *places)
    message = mail.expect_sent(
        pc, people[0].address, basename(paths[0]), subject=accept_text(title), body=body
    )
    write = [launch("mail"), *mail.write(f"{people[0].name}\n", title, "Here it is.")]

    def attach(path: str) -> list[Gesture]:
        return [click("Attach file"), *files.pick_path(DOCUMENTS, folder, path)]

    return Draft(
        f'One Urgent card on the {pc.scene["board"]} board is not in "{done}", and its description asks '
        "for a file. Email that file to the card's assignee, with the card's title as the subject, and "
        f'move the card to "{column}".',
        [message, Edit("cards", target, {"column": column})],
        reference=[*attach(paths[0]), mail.SEND],
        every_item=[*repeat(attach, paths), mail.SEND],
        near_miss=[*attach(paths[1]), mail.SEND],
        secrets=[basename(paths[0])],
    ).start_with(Click(locate(target)), board.CLOSE, *board.drag(target, column), *write)
