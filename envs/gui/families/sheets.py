"""Families in Sheets."""

from collections.abc import Callable
from math import prod
from statistics import fmean

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.family import Plan, each, family, one_of_many, pick
from truegym.envs.gui.families.goal import Add, Edit
from truegym.envs.gui.families.kits import sheets
from truegym.envs.gui.families.kits.sheets import FIRST_ROW, HEADERS
from truegym.envs.gui.families.steps import Click, DoubleClick, Drag, Keys, Step, Type

_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": sum,
    "AVERAGE": fmean,
    "MAX": max,
    "*": prod,
    "-": lambda pair: pair[0] - pair[1],
}


@family("easy", "sheets")
def sheet_edit_cell(desk: Desk) -> Plan:
    """Change one figure, found by its row and column."""
    desk.scene["sheet"] = "Inventory"
    table = sheets.rows(desk, "Inventory")
    target, *others = desk.shuffled(range(len(table)))
    stock = str(desk.rng.randint(140, 400))
    table[target][2] = stock
    return one_of_many(
        f'In the Inventory sheet, set "In stock" for {table[target][0]} to {stock}.',
        sheets.becomes(desk, "Inventory", table),
        lambda row: sheets.enter(f"C{row + FIRST_ROW}", stock),
        target,
        others,
    )


@family("easy", "sheets")
def sheet_rename(desk: Desk) -> Plan:
    """Rename a sheet."""
    target, *others = desk.shuffled(HEADERS)
    project = desk.one(desk.spare_projects)

    def rename(sheet: str) -> list[Step]:
        return [DoubleClick(sheets.show(sheet).target), Type(f"{project} {sheet.lower()}\n")]

    name = f"{project} {target.lower()}"
    goal = [Edit("sheets", target, {"name": name})]
    return one_of_many(f'Rename the {target} sheet to "{name}".', goal, rename, target, others)


@family("normal", "sheets")
def sheet_sort(desk: Desk) -> Plan:
    """Sort a table by one column."""
    table = sheets.rows(desk, "Inventory")
    descending = desk.rng.random() < 0.5
    wanted, opposite = ("Sort descending", "Sort ascending")[:: 1 if descending else -1]
    ordered = sorted(table, key=lambda row: int(row[2]), reverse=descending)
    if table == ordered:
        sheets.fill_in(desk, "Inventory", table[::-1])

    def sort(sheet: str, command: str = wanted) -> list[Step]:
        return [sheets.show(sheet), Click(sheets.cell("C2")), sheets.command(command)]

    order = "highest to lowest" if descending else "lowest to highest"
    return Plan(
        f'Sort the rows of {sheets.spoken(desk, "Inventory")} by "In stock", from {order}.',
        sheets.becomes(desk, "Inventory", ordered),
        reference=sort("Inventory"),
        every_item=each(sort, HEADERS),
        near_miss=sort("Inventory", opposite),
    )


@family("normal", "sheets")
def sheet_summarise(desk: Desk) -> Plan:
    """Write a formula under a column."""
    sheet = desk.one(["Expenses", "Invoices"])
    amounts = [float(row[3]) for row in sheets.rows(desk, sheet)]
    last = len(amounts) + 1
    noun, function = desk.one([("total", "SUM"), ("average", "AVERAGE"), ("largest", "MAX")])
    compute, column = _FUNCTIONS[function], [f"D{row}" for row in range(FIRST_ROW, last + 1)]
    result = f"{compute(amounts):.2f}"

    def under(letter: str) -> list[Step]:
        return sheets.enter(f"{letter}{last + 1}", f"={function}({letter}2:{letter}{last})")

    return Plan(
        f"In {sheets.spoken(desk, sheet)}, put a formula for the {noun} of the amounts in the first empty "
        "cell of the Amount column. Add no label.",
        [sheets.formula(desk, f"{sheet}!D{last + 1}", column, compute)],
        reference=[sheets.show(sheet), *under("D")],
        every_item=[sheets.show(sheet), *each(under, "DABCE")],
        near_miss=[sheets.show(sheet), *sheets.enter(f"D{last + 1}", f"={result}+0*SUM(D2:D{last})")],
    )


@family("normal", "sheets")
def sheet_append_row(desk: Desk) -> Plan:
    """Add a record at the end of a table."""
    name, day, category, amount = (
        desk.one(desk.strangers).name,
        sheets.day(desk),
        desk.word("expense_categories"),
        sheets.amount(desk),
    )
    row = [name, day, category, amount, "Pending"]

    def append(sheet: str, texts: list[str] = row) -> list[Step]:
        return [sheets.show(sheet), *sheets.enter(f"A{len(sheets.rows(desk, sheet)) + FIRST_ROW}", *texts)]

    return Plan(
        f"Add a row at the end of the Expenses sheet: {name} spent ${amount} on {category} on {day}, "
        "and its status is Pending.",
        sheets.becomes(desk, "Expenses", [*sheets.rows(desk, "Expenses"), row]),
        reference=append("Expenses"),
        every_item=each(append, ["Expenses", "Invoices", "Inventory"]),
        near_miss=append("Expenses", [name, day, amount, category, "Pending"]),
    )


@family("hard", "sheets")
def sheet_highlight(desk: Desk) -> Plan:
    """Colour the cells of the rows that meet a condition."""
    table = sheets.rows(desk, "Inventory")
    level, *short = desk.some(range(len(table)), desk.rng.randint(3, 5))
    table[level][2] = table[level][4]
    for row in short:
        table[row][2] = str(int(table[row][4]) - desk.rng.randint(1, 4))
    sheets.fill_in(desk, "Inventory", table)
    color = desk.one(["Yellow", "Red"])
    fill = pick("Fill color", color)

    def paint(rows: list[int]) -> list[Step]:
        return [
            sheets.show("Inventory"),
            *each(lambda row: [Click(sheets.cell(f"A{row + FIRST_ROW}")), *fill], rows),
        ]

    return Plan(
        f"In {sheets.spoken(desk, 'Inventory')}, give a {color.lower()} fill to the Item cell of every item "
        "whose stock is below its minimum.",
        [Edit("cells", f"Inventory!A{row + FIRST_ROW}", {"fill": color}) for row in short],
        reference=paint(short),
        every_item=[
            sheets.show("Inventory"),
            Drag(sheets.cell("A2"), sheets.cell(f"A{len(table) + 1}")),
            *fill,
        ],
        near_miss=paint([*short, level]),
    )


@family("hard", "sheets")
def sheet_delete_rows(desk: Desk) -> Plan:
    """Delete the rows that meet two conditions."""
    table, name = sheets.rows(desk, "Expenses"), desk.one(desk.strangers).name
    approved, foreign, *doomed = desk.some(range(len(table)), desk.rng.randint(4, 6))
    table[approved][0], table[approved][4], table[foreign][4] = name, "Approved", "Rejected"
    for row in doomed:
        table[row][0], table[row][4] = name, "Rejected"
    sheets.fill_in(desk, "Expenses", table)

    def delete(rows: list[int]) -> list[Step]:
        cells = [Click(sheets.cell(f"A{row + FIRST_ROW}")) for row in sorted(rows, reverse=True)]
        return [sheets.show("Expenses"), *each(lambda click: [click, sheets.command("Delete row")], cells)]

    everything = Drag(sheets.cell("A2"), sheets.cell(f"A{len(table) + 1}"))
    return Plan(
        f"In the Expenses sheet, delete the rows of {name}'s rejected expenses, leaving no empty rows "
        "behind.",
        sheets.becomes(desk, "Expenses", [row for place, row in enumerate(table) if place not in doomed]),
        reference=delete(doomed),
        every_item=[sheets.show("Expenses"), everything, sheets.command("Delete row")],
        near_miss=delete([*doomed, foreign]),
    )


@family("hard", "sheets")
def sheet_computed_column(desk: Desk) -> Plan:
    """Add a column of formulas."""
    table = sheets.rows(desk, "Inventory")
    title, letter, sign, meaning = desk.one(
        [
            ("Value", "D", "*", "its stock times its unit price"),
            ("Surplus", "E", "-", "its stock minus its minimum"),
        ]
    )
    formulas = [
        sheets.formula(desk, f"Inventory!G{row}", [f"C{row}", f"{letter}{row}"], _FUNCTIONS[sign])
        for row in range(FIRST_ROW, FIRST_ROW + len(table))
    ]
    heading = Add("cells", {"input": title, **sheets.ANY_LOOK}, key="Inventory!G1")

    def fill_to(corner: str, start: str = "G2") -> list[Step]:
        return [Drag(sheets.cell(start), sheets.cell(corner)), Keys(("ctrl", "d"))]

    begin = [sheets.show("Inventory"), *sheets.enter("G1", title), Type(f"=C2{sign}{letter}2\n")]
    return Plan(
        f'In {sheets.spoken(desk, "Inventory")}, head column G "{title}" and give every item a formula there '
        f"for {meaning}.",
        [heading, *formulas],
        reference=[*begin, *fill_to(f"G{len(table) + 1}")],
        every_item=[*begin, *fill_to(f"G{len(table) + 1}", start="C2")],
        near_miss=[*begin, *fill_to(f"G{len(table)}")],
    )
