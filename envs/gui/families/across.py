"""Families that carry something from one application to another."""

from dataclasses import replace

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.family import Plan, each, family, item, launch, press
from truegym.envs.gui.families.goal import Edit, says
from truegym.envs.gui.families.kits import board, files, mail, settings, sheets, shop
from truegym.envs.gui.families.kits.files import DOCUMENTS
from truegym.envs.gui.families.kits.sheets import FIRST_ROW
from truegym.envs.gui.families.kits.shop import CART, CHECKOUT, PLACE_ORDER, Line
from truegym.envs.gui.families.steps import Click, DoubleClick, Step, Type


@family("hard", "files", "settings")
def wifi_from_note(desk: Desk) -> Plan:
    """Join a network whose password is in a text file."""
    target, *others = desk.where("networks", saved=False)
    name, stale = desk.text("networks", target, "name"), settings.password(desk)
    lines = [
        f"{desk.text('networks', key, 'name')}: {desk.text('networks', key, 'password')}"
        for key in desk.shuffled([target, *others])
    ]
    text = "\n".join(["Current passwords", *lines, "", "No longer valid", f"{name}: {stale}"])
    note = files.put(desk, f"{DOCUMENTS}/Wi-Fi passwords.txt", text=text, size=len(text))
    looking: list[Step] = [
        DoubleClick(files.entry(note)),
        press("Close", ".dialog"),
        launch("settings"),
        settings.page("Wi-Fi"),
    ]
    return Plan(
        f'Join the Wi-Fi network "{name}". Its password is in a text file in my Documents folder.',
        settings.joined(target),
        reference=[*looking, *settings.join(desk, target)],
        every_item=[*looking, *each(lambda key: settings.join(desk, key), [*others, target])],
        near_miss=[*looking, *settings.join(desk, target, typed=stale)],
        secrets=[desk.text("networks", target, "password")],
    )


@family("expert", "mail", "sheets")
def invoices_to_sheet(desk: Desk) -> Plan:
    """Enter three emailed amounts in a sheet; one was corrected later."""
    table = sheets.rows(desk, "Invoices")
    places, suppliers = desk.some(range(len(table)), 3), desk.some(desk.spare_companies, 3)
    amounts = {place: sheets.amount(desk) for place in places}
    stale = amounts | {places[0]: f"1{amounts[places[0]]}"}
    messages = []
    for place, supplier in zip(places, suppliers, strict=True):
        table[place][0], table[place][3], table[place][4] = supplier, "", "Due"
        body = (
            f"Thank you for your business this month. The total of invoice {table[place][1]} is "
            f"${stale[place]}, due in thirty days."
        )
        messages.append(
            mail.circular(desk, supplier, f"Invoice {table[place][1]}", body, desk.rng.uniform(2, 6))
        )
    number = table[places[0]][1]
    body = (
        f"We are sorry: our last message overstated what you owe. The right total of {number} is "
        f"${amounts[places[0]]}."
    )
    messages.append(
        mail.circular(desk, suppliers[0], f"Re: Invoice {number}", body, desk.rng.uniform(0.2, 1.5))
    )
    sheets.fill_in(desk, "Invoices", table)

    def enter(figures: dict[int, str]) -> list[Step]:
        typing = each(lambda place: sheets.enter(f"D{place + FIRST_ROW}", figures[place]), figures)
        return [
            *mail.search("invoice"),
            *map(mail.read, messages),
            launch("sheets"),
            sheets.show("Invoices"),
            *typing,
        ]

    wanted = [[*row[:3], amounts.get(place, row[3]), row[4]] for place, row in enumerate(table)]
    return Plan(
        f"Three amounts are missing from {sheets.spoken(desk, 'Invoices')}. Fill them in from the "
        "suppliers' emails, taking any correction into account.",
        sheets.becomes(desk, "Invoices", wanted),
        reference=enter(amounts),
        every_item=enter(
            amounts | {place: amounts[places[0]] for place in range(len(table)) if place not in amounts}
        ),
        near_miss=enter(stale),
        secrets=[f"${amount}" for amount in amounts.values()],
    )


@family("expert", "mail", "board")
def actions_to_board(desk: Desk) -> Plan:
    """Turn a meeting's open action items into cards."""
    sender, project, column = (
        desk.one(desk.colleagues),
        desk.one(desk.spare_projects),
        desk.listed("columns")[0],
    )
    owners = dict(zip(board.new_titles(desk, desk.rng.randint(4, 5)), desk.shuffled(desk.team), strict=False))
    settled = desk.one(owners)
    lines = [
        f"• {title} – {person.first}{' (already done)' * (title == settled)}"
        for title, person in owners.items()
    ]
    body = "Thank you all for a useful meeting today. These are the action items:\n\n" + "\n".join(lines)
    message = mail.letter(desk, sender, f"{project} action items", body, desk.rng.uniform(0, 2))
    wanted = [title for title in owners if title != settled]

    def create(titles: list[str]) -> list[Step]:
        cards = each(lambda title: board.create(title, column, assignee=owners[title].name), titles)
        return [mail.read(message), launch("board"), *cards]

    return Plan(
        f"{sender.name} emailed the {project} action items. For each that is still open, create a card in "
        f'the "{column}" column of the board, with the item as its title, assigned to the person named.',
        [board.created(title, column, assignee=owners[title].name) for title in wanted],
        reference=create(wanted),
        every_item=create([*wanted, settled]),
        near_miss=create(wanted[:-1]),
        secrets=wanted,
    )


@family("expert", "sheets", "shop")
def restock_from_sheet(desk: Desk) -> Plan:
    """Order what the inventory is short of."""
    table = sheets.rows(desk, "Inventory")
    lines = []
    for row, shortfall in zip(desk.some(table, 3), [*desk.some([1, 2, 3], 2), 0], strict=True):
        row[2] = str(int(row[4]) - shortfall)
        [product] = desk.where("products", name=row[0])
        lines.append(Line(product, shop.colors(desk, product)[0], shortfall))
    *short, level = lines
    sheets.fill_in(desk, "Inventory", table)

    def buy(*wanted: Line) -> list[Step]:
        adding = each(lambda line: shop.add_to_cart(desk, line), wanted)
        return [
            sheets.show("Inventory"),
            launch("shop"),
            *adding,
            CART,
            CHECKOUT,
            shop.option("Office"),
            PLACE_ORDER,
        ]

    return Plan(
        f"Some items in {sheets.spoken(desk, 'Inventory')} have less stock than their minimum. In one "
        "shop order, buy just enough of each to reach its minimum, in any one color, sent to the Office "
        "address by Standard delivery. Leave the sheet as it is.",
        [shop.ordered(desk, short, desk.tables["addresses"]["Office"], any_color=True)],
        reference=buy(*short),
        every_item=buy(*short, replace(level, quantity=1)),
        near_miss=buy(short[0], replace(short[1], quantity=short[1].quantity + 1)),
    )


@family("expert", "mail", "shop")
def order_from_request(desk: Desk) -> Plan:
    """Buy what a colleague asked for, with the best promo code in the inbox."""
    sender, store = desk.one(desk.strangers), str(desk.scene["shop"])
    wanted, place = shop.line(desk, desk.where("products")[0], 2), shop.address(desk, sender.name)
    body = (
        "I am working from home for a while, so could you order me two of the "
        f"{shop.name(desk, wanted.product)} in {wanted.color.lower()}? Please send them "
        f"to:\n\n{sender.name}\n{place['street']}\n{place['city']} {place['zip']}"
    )
    messages = [mail.letter(desk, sender, "Could you order something for me?", body, desk.rng.uniform(0, 1))]
    best, lesser = (
        f"{project.upper()}{desk.rng.randint(2, 9)}{desk.rng.randint(2, 9)}"
        for project in desk.some(desk.spare_projects, 2)
    )
    subjects = desk.shuffled([f"A thank-you from {store}", f"Your {store} member offer"])
    for code, percent, subject in zip(
        [best, lesser], [desk.one([20, 25]), desk.one([10, 15])], subjects, strict=True
    ):
        desk.tables["promotions"][code] = {"percent": percent}
        offer = (
            f"We are glad to have you with us, and this one is on the house. Enter {code} at checkout for "
            f"{percent}% off."
        )
        messages.append(mail.circular(desk, desk.companies[1], subject, offer, desk.rng.uniform(0, 3)))

    def buy(code: str, *lines: Line) -> list[Step]:
        paying: list[Step] = [
            CART,
            CHECKOUT,
            *shop.ship_to(place),
            press("Promo code"),
            Type(f"{code}\n"),
            PLACE_ORDER,
        ]
        return [
            *map(mail.read, messages),
            launch("shop"),
            *each(lambda line: shop.add_to_cart(desk, line), lines),
            *paying,
        ]

    return Plan(
        f"Order what {sender.name} asked for by email, to the address given there, by Standard delivery. "
        f"{store} has emailed me promo codes: use the one that saves most.",
        [shop.ordered(desk, [wanted], place, promo=best)],
        reference=buy(best, wanted),
        every_item=buy(
            best, wanted, *(shop.line(desk, key) for key in shop.lookalikes(desk, wanted.product))
        ),
        near_miss=buy(lesser, wanted),
        secrets=[best],
    )


@family("expert", "files", "mail")
def file_attachments(desk: Desk) -> Plan:
    """Save signed contracts from Mail into a new folder, and archive their messages."""
    project = desk.one(desk.spare_projects)
    folder = f"{DOCUMENTS}/{project} contracts"
    attached = {}
    for company, stage in zip(desk.some(desk.spare_companies, 3), ["signed", "signed", "draft"], strict=True):
        name = f"{company} agreement {stage}.pdf"
        body = f"The agreement for {project} is attached. Let us know if you have any questions."
        attached[mail.circular(desk, company, f"{project} agreement", body, attachments=[name])] = name
    *signed, draft = attached

    def save(key: str) -> list[Step]:
        return [mail.read(key), press("Save to Files"), *files.choose(folder), mail.command("Archive")]

    begin = [*files.new_folder(files.name_of(folder)), launch("mail"), *mail.search(project)]
    return Plan(
        f'Create a folder "{files.name_of(folder)}" in Documents. Save into it every signed {project} '
        "agreement that is attached to an email in my inbox, and archive those emails. Leave drafts "
        "alone.",
        [
            files.made(folder, folder=True),
            *(files.made(f"{folder}/{attached[key]}", folder=False) for key in signed),
            *(mail.filed(key, "Archive") for key in signed),
        ],
        reference=[*begin, *each(save, signed)],
        every_item=[*begin, *each(save, attached)],
        near_miss=[*begin, *each(save, [signed[0], draft])],
    )


@family("expert", "board", "mail")
def send_card_file(desk: Desk) -> Plan:
    """Email the file that a card names to its assignee, then move the card on."""
    shelf, (*_, column, done) = files.shelves(desk)[0], desk.listed("columns")
    paths, people = files.twins(desk, shelf), desk.some(desk.team, 2)
    target, finished = cards = board.twins(desk, priority="Urgent", column=desk.listed("columns")[0])
    desk.tables["cards"][finished]["column"] = done
    for key, path, person in zip(cards, paths, people, strict=False):
        description = f'Blocked until I get the file "{files.name_of(path)}" from {files.spoken(shelf)}.'
        desk.tables["cards"][key] |= {"assignee": person.name, "description": description}
    title = desk.text("cards", target, "title")

    def send(*attachments: str) -> list[Step]:
        looking = [Click(item(target)), board.CLOSE, *board.drag(target, column), launch("mail")]
        attaching = each(
            lambda path: [press("Attach file"), *files.choose(DOCUMENTS, shelf, path)], attachments
        )
        return [*looking, *mail.write(f"{people[0].name}\n", title, "Here it is."), *attaching, mail.SEND]

    return Plan(
        f'One Urgent card on the {desk.scene["board"]} board is not in "{done}", and its description asks '
        "for a file. Email that file to the card's assignee, with the card's title as the subject, and "
        f'move the card to "{column}".',
        [
            mail.sent(people[0].address, files.name_of(paths[0]), subject=says(title)),
            Edit("cards", target, {"column": column}),
        ],
        reference=send(paths[0]),
        every_item=send(*paths),
        near_miss=send(paths[1]),
        secrets=[files.name_of(paths[0])],
    )
