"""Sheets: a workbook of three tables, and the gestures that edit cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from truegym.envs.gui.grading.goal import (
    Add,
    Change,
    Record,
    Rule,
    Table,
    Value,
    accept_one_of,
    as_strings,
    diff_tables,
)
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import click, locate
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Gesture, Type

Row = list[str]

HEADERS = {
    "Inventory": ["Item", "SKU", "In stock", "Unit price", "Minimum", "Shelf"],
    "Expenses": ["Employee", "Date", "Category", "Amount", "Status"],
    "Invoices": ["Supplier", "Invoice", "Received", "Amount", "Status"],
}
FIRST_ROW = 2
_NUMERIC = {"In stock", "Unit price", "Minimum", "Amount"}
# The application also evaluates every formula with these values in the cells, by column and row.
# They mirror `TEST_VALUES` in workbook.js. One rises and one falls, so no cell is the largest in both.
_TEST_VALUES: tuple[Callable[[int, int], float], ...] = (
    lambda column, row: (column + 1) * (row + 1) ** 2,
    lambda column, row: (20 - column) * (60 - row),
)


def populate(pc: Computer) -> None:
    pc.scene |= {"workbook": f"{pc.projects[0]} operations", "sheet": pc.choose(HEADERS)}
    fill = pc.choose(["Blue", "Green"])
    for sheet in pc.shuffle(HEADERS):
        pc.tables["sheets"][sheet] = {"name": sheet}
        for letter, title in zip(ascii_uppercase, HEADERS[sheet], strict=False):
            align: Record = {"align": "right"} if title in _NUMERIC else {}
            pc.tables["cells"][f"{sheet}!{letter}1"] = {"input": title, "bold": True, "fill": fill, **align}
    write_rows(pc, "Inventory", list(_generate_inventory(pc)))
    write_rows(pc, "Expenses", [_generate_expense(pc) for _ in range(pc.rng.randint(11, 15))])
    numbers = pc.sample(range(1000, 5000), pc.rng.randint(8, 11))
    write_rows(pc, "Invoices", [_generate_invoice(pc, number) for number in numbers])


def _generate_inventory(pc: Computer) -> Iterator[Row]:
    keys = pc.find("products")[: pc.rng.randint(11, 15)]
    skus, stocks = pc.sample(range(1000, 9999), 15), pc.sample(range(20, 140), 15)
    for key, sku, stock in zip(keys, skus, stocks, strict=False):
        name, price = pc.get_text("products", key, "name"), pc.get_text("products", key, "price")
        minimum, shelf = pc.rng.randint(5, 19), f"{pc.choose('ABCD')}-{pc.rng.randint(1, 9)}"
        yield [name, f"SKU-{sku}", str(stock), price, str(minimum), shelf]


def _generate_expense(pc: Computer) -> Row:
    return [pc.choose(pc.colleagues).name, *choose_purchase(pc), pc.choose(["Approved", "Pending"])]


def _generate_invoice(pc: Computer, number: int) -> Row:
    supplier = pc.choose(pc.companies[1:])
    return [supplier, f"INV-{number}", _choose_date(pc), choose_amount(pc), pc.choose(["Paid", "Due"])]


def choose_purchase(pc: Computer) -> tuple[str, str, str]:
    return _choose_date(pc), pc.choose_word("expense_categories"), choose_amount(pc)


def _choose_date(pc: Computer) -> str:
    return pc.format_ago(pc.rng.uniform(1, 60))[:10]


def choose_amount(pc: Computer) -> str:
    """An amount with two decimals. The last is never 0, because a cell would drop it."""
    return f"{pc.rng.randint(12, 980)}.{pc.rng.randint(0, 9)}{pc.rng.randint(1, 9)}"


def read_rows(pc: Computer, sheet: str) -> list[Row]:
    cells, letters = pc.tables["cells"], ascii_uppercase[: len(HEADERS[sheet])]
    rows: list[Row] = []
    while f"{sheet}!A{(number := len(rows) + FIRST_ROW)}" in cells:
        rows.append([str(cells.get(f"{sheet}!{letter}{number}", {}).get("input", "")) for letter in letters])
    return rows


def write_rows(pc: Computer, sheet: str, rows: Sequence[Row]) -> None:
    pc.tables["cells"] = _replace_rows(pc.tables["cells"], sheet, rows)


def _replace_rows(cells: Table, sheet: str, rows: Sequence[Row]) -> Table:
    def is_kept(key: str) -> bool:
        name, address = key.split("!")
        return name != sheet or int(address[1:]) < FIRST_ROW

    cells = {key: cell for key, cell in cells.items() if is_kept(key)}
    for number, row in enumerate(rows, FIRST_ROW):
        for letter, text in zip(ascii_uppercase, row, strict=False):
            style: Record = {"format": "currency"} if letter == "D" else {}
            if text:
                cells[f"{sheet}!{letter}{number}"] = {"input": text} | style
    return cells


def _allow_look(look: Record) -> dict[str, Rule]:
    """A new cell may be plain, or have any part of the look that suits it."""
    return {name: accept_one_of(None, value) for name, value in look.items()}


def expect_rows(pc: Computer, sheet: str, rows: Sequence[Row]) -> list[Change]:
    """The sheet has these rows. A new cell may look like the others of its column."""
    cells = _replace_rows(pc.tables["cells"], sheet, rows)

    def expect_new(key: str) -> Add:
        title = HEADERS[sheet][ascii_uppercase.index(key.partition("!")[2][0])]
        look: Record = {"format": cells[key].get("format"), "align": "right" if title in _NUMERIC else "left"}
        return Add("cells", {"input": cells[key]["input"], **_allow_look(look)}, key=key)

    changes = diff_tables("cells", pc.tables["cells"], cells)
    return [expect_new(str(change.key)) if isinstance(change, Add) else change for change in changes]


def expect_heading(pc: Computer, key: str, title: str, **look: Value) -> Add:
    """A new column's title. It may look like the other titles, and have the `look` of its column."""
    fill = pc.tables["cells"][f"{key.partition('!')[0]}!A1"]["fill"]
    allowed = _allow_look({"bold": True, "fill": fill, **look})
    return Add("cells", {"input": title, "align": accept_one_of(None, "left", "right"), **allowed}, key=key)


def expect_formula(
    pc: Computer, key: str, inputs: list[str], compute: Callable[[list[float]], float], **look: Value
) -> Add:
    """A cell with any formula that computes this function of the `inputs` cells, to the cent."""
    sheet = key.partition("!")[0]
    positions = [(ascii_uppercase.index(address[0]), int(address[1:]) - 1) for address in inputs]
    actual = [float(pc.get_text("cells", f"{sheet}!{address}", "input")) for address in inputs]
    expected = [compute(actual), *(compute([value(*at) for at in positions]) for value in _TEST_VALUES)]

    def is_right(results: Value) -> bool:
        try:
            pairs = zip(as_strings(results or []), expected, strict=True)
            return all(abs(float(result) - wanted) <= 0.00501 for result, wanted in pairs)
        except ValueError:  # The cell has no formula, or its formula gives text or an error.
            return False

    cells = pc.tables["cells"]

    def quotes_only_cells(formula: Value) -> bool:
        """`SUMIF` needs a cell's text in quotes. Any other text is a message left in the formula."""
        texts = {"", *(str(cell["input"]).casefold() for cell in cells.values())}
        return texts.issuperset(re.findall(r'"([^"]*)"', str(formula).casefold()))

    rules = {"input": Rule("=", quotes_only_cells), "results": Rule([*map(str, expected)], is_right)}
    return Add("cells", rules | _allow_look({"align": "right", **look}), key=key)


def describe(pc: Computer, sheet: str) -> str:
    return f'the {sheet} sheet of the "{pc.scene["workbook"]}" workbook'


def show(sheet: str) -> Click:
    return Click(f".tabs {locate(sheet)}")


def click_cell(address: str) -> Click:
    return Click(f'[data-cell="{address}"]')


def select_range(start: str, end: str) -> Drag:
    return Drag(click_cell(start).target, click_cell(end).target)


def enter(address: str, *texts: str) -> list[Gesture]:
    """Type into a cell and those to its right."""
    return [click_cell(address), Type("\t".join(texts) + "\n")]


def click_toolbar(label: str) -> Click:
    return click(label, ".sheets .toolbar")
