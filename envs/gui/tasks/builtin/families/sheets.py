"""The families in Sheets."""

from collections.abc import Callable
from math import prod
from statistics import fmean

from truegym.envs.gui.grading.goal import Edit
from truegym.envs.gui.tasks.builtin.applications import sheets
from truegym.envs.gui.tasks.builtin.applications.sheets import FIRST_ROW, HEADERS, Row
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import act_on_first, family, pick, repeat
from truegym.envs.gui.tasks.builtin.gestures import DoubleClick, Gesture, Keys, Type
from truegym.envs.gui.tasks.builtin.task import Draft

_Compute = Callable[[list[float]], float]
# The instruction's word, the spreadsheet function, and its Python equivalent.
_SUMMARIES: list[tuple[str, str, _Compute]] = [
    ("total", "SUM", sum),
    ("average", "AVERAGE", fmean),
    ("largest", "MAX", max),
]
# The new column's title, the other column that it reads, the operator, its Python equivalent and its meaning.
_COMPUTED_COLUMNS: list[tuple[str, str, str, _Compute, str]] = [
    ("Value", "D", "*", prod, "its stock times its unit price"),
    ("Surplus", "E", "-", lambda pair: pair[0] - pair[1], "its stock minus its minimum"),
]


@family("easy", "sheets")
def sheet_edit_cell(pc: Computer) -> Draft:
    """Change one number, found by its row and column."""
    pc.scene["sheet"] = "Inventory"
    table = sheets.read_rows(pc, "Inventory")
    rows = pc.shuffle(range(len(table)))
    stock = table[rows[0]][2] = str(pc.rng.randint(140, 400))
    text = f'In the Inventory sheet, set "In stock" for {table[rows[0]][0]} to {stock}.'
    goal = sheets.expect_rows(pc, "Inventory", table)
    return act_on_first(text, goal, lambda row: sheets.enter(f"C{row + FIRST_ROW}", stock), rows)


@family("easy", "sheets")
def sheet_rename(pc: Computer) -> Draft:
    """Rename a sheet."""
    order, project = pc.shuffle(HEADERS), pc.choose(pc.spare_projects)
    name = f"{project} {order[0].lower()}"
    return act_on_first(
        f'Rename the {order[0]} sheet to "{name}".',
        [Edit("sheets", order[0], {"name": name})],
        lambda sheet: [DoubleClick(sheets.show(sheet).target), Type(f"{project} {sheet.lower()}\n")],
        order,
    )


@family("normal", "sheets")
def sheet_sort(pc: Computer) -> Draft:
    """Sort a table by one column."""
    table = sheets.read_rows(pc, "Inventory")
    descending = pc.rng.random() < 0.5
    wanted, opposite = ("Sort descending", "Sort ascending")[:: 1 if descending else -1]
    ordered = sorted(table, key=lambda row: int(row[2]), reverse=descending)
    if table == ordered:
        sheets.write_rows(pc, "Inventory", table[::-1])

    def sort(sheet: str, label: str = wanted) -> list[Gesture]:
        return [sheets.show(sheet), sheets.click_cell("C2"), sheets.click_toolbar(label)]

    order = "highest to lowest" if descending else "lowest to highest"
    return Draft(
        f'Sort the rows of {sheets.describe(pc, "Inventory")} by "In stock", from {order}.',
        sheets.expect_rows(pc, "Inventory", ordered),
        reference=sort("Inventory"),
        every_item=repeat(sort, HEADERS),
        near_miss=sort("Inventory", opposite),
    )


@family("normal", "sheets")
def sheet_summarise(pc: Computer) -> Draft:
    """Write a formula under a column."""
    sheet, (noun, function, compute) = pc.choose(["Expenses", "Invoices"]), pc.choose(_SUMMARIES)
    amounts = [float(row[3]) for row in sheets.read_rows(pc, sheet)]
    last = len(amounts) + 1
    column = [f"D{row}" for row in range(FIRST_ROW, last + 1)]

    def summarise(letter: str) -> list[Gesture]:
        return sheets.enter(f"{letter}{last + 1}", f"={function}({letter}2:{letter}{last})")

    return Draft(
        f"In {sheets.describe(pc, sheet)}, put a formula for the {noun} of the amounts in the first empty "
        "cell of the Amount column. Add no label.",
        [sheets.expect_formula(pc, f"{sheet}!D{last + 1}", column, compute, format="currency", bold=True)],
        reference=summarise("D"),
        every_item=repeat(summarise, "DABCE"),
        near_miss=sheets.enter(f"D{last + 1}", f"={compute(amounts):.2f}+0*SUM(D2:D{last})"),
    ).start_with(sheets.show(sheet))


@family("normal", "sheets")
def sheet_append_row(pc: Computer) -> Draft:
    """Add a record at the end of a table."""
    name, day, category, amount = pc.choose(pc.strangers).name, *sheets.choose_purchase(pc)
    row = [name, day, category, amount, "Pending"]

    def append(sheet: str, texts: Row = row) -> list[Gesture]:
        return [sheets.show(sheet), *sheets.enter(f"A{len(sheets.read_rows(pc, sheet)) + FIRST_ROW}", *texts)]

    return Draft(
        f"Add a row at the end of the Expenses sheet: {name} spent ${amount} on {category} on {day}, "
        "and its status is Pending.",
        sheets.expect_rows(pc, "Expenses", [*sheets.read_rows(pc, "Expenses"), row]),
        reference=append("Expenses"),
        every_item=repeat(append, ["Expenses", "Invoices", "Inventory"]),
        near_miss=append("Expenses", [name, day, amount, category, "Pending"]),
    )


@family("hard", "sheets")
def sheet_highlight(pc: Computer) -> Draft:
    """Colour the cells of the rows that meet a condition."""
    table = sheets.read_rows(pc, "Inventory")
    at_minimum, *short = pc.sample(range(len(table)), pc.rng.randint(3, 5))
    table[at_minimum][2] = table[at_minimum][4]
    for row in short:
        table[row][2] = str(int(table[row][4]) - pc.rng.randint(1, 4))
    sheets.write_rows(pc, "Inventory", table)
    color = pc.choose(["Yellow", "Red"])

    def paint(row: int) -> list[Gesture]:
        return [sheets.click_cell(f"A{row + FIRST_ROW}"), *pick("Fill color", color)]

    return Draft(
        f"In {sheets.describe(pc, 'Inventory')}, give a {color.lower()} fill to the Item cell of every item "
        "whose stock is below its minimum.",
        [Edit("cells", f"Inventory!A{row + FIRST_ROW}", {"fill": color}) for row in short],
        reference=repeat(paint, short),
        every_item=[sheets.select_range("A2", f"A{len(table) + 1}"), *pick("Fill color", color)],
        near_miss=repeat(paint, [*short, at_minimum]),
    ).start_with(sheets.show("Inventory"))


@family("hard", "sheets")
def sheet_delete_rows(pc: Computer) -> Draft:
    """Delete the rows that meet two conditions."""
    table, name = sheets.read_rows(pc, "Expenses"), pc.choose(pc.strangers).name
    approved, other_person, *targets = pc.sample(range(len(table)), pc.rng.randint(4, 6))
    table[approved][0], table[approved][4], table[other_person][4] = name, "Approved", "Rejected"
    for row in targets:
        table[row][0], table[row][4] = name, "Rejected"
    sheets.write_rows(pc, "Expenses", table)

    def delete(row: int) -> list[Gesture]:
        return [sheets.click_cell(f"A{row + FIRST_ROW}"), sheets.click_toolbar("Delete row")]

    return Draft(
        f"In the Expenses sheet, delete the rows of {name}'s rejected expenses, leaving no empty rows "
        "behind.",
        sheets.expect_rows(pc, "Expenses", [row for index, row in enumerate(table) if index not in targets]),
        reference=repeat(delete, sorted(targets, reverse=True)),
        every_item=[sheets.select_range("A2", f"A{len(table) + 1}"), sheets.click_toolbar("Delete row")],
        near_miss=repeat(delete, sorted([*targets, other_person], reverse=True)),
    ).start_with(sheets.show("Expenses"))


@family("hard", "sheets")
def sheet_computed_column(pc: Computer) -> Draft:
    """Add a column of formulas."""
    last = len(sheets.read_rows(pc, "Inventory")) + 1
    title, letter, sign, compute, meaning = pc.choose(_COMPUTED_COLUMNS)
    money = "currency" if letter == "D" else None
    formulas = [
        sheets.expect_formula(pc, f"Inventory!G{row}", [f"C{row}", f"{letter}{row}"], compute, format=money)
        for row in range(FIRST_ROW, last + 1)
    ]
    fill_down = Keys(("ctrl", "d"))
    return Draft(
        f'In {sheets.describe(pc, "Inventory")}, head column G "{title}" and give every item a formula there '
        f"for {meaning}.",
        [sheets.expect_heading(pc, "Inventory!G1", title, format=money), *formulas],
        reference=[sheets.select_range("G2", f"G{last}"), fill_down],
        every_item=[sheets.select_range("C2", f"G{last}"), fill_down],
        near_miss=[sheets.select_range("G2", f"G{last - 1}"), fill_down],
    ).start_with(sheets.show("Inventory"), *sheets.enter("G1", title), Type(f"=C2{sign}{letter}2\n"))
