"""Sheets: a workbook of three tables, and the steps that edit cells."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase

from truegym.envs.gui.families.desk import Desk, strings, words
from truegym.envs.gui.families.family import item, press
from truegym.envs.gui.families.goal import Add, Change, Record, Table, Value, anything, changes_between
from truegym.envs.gui.families.steps import Click, Step, Type

Row = list[str]

HEADERS = {
    "Inventory": ["Item", "SKU", "In stock", "Unit price", "Minimum", "Shelf"],
    "Expenses": ["Employee", "Date", "Category", "Amount", "Status"],
    "Invoices": ["Supplier", "Invoice", "Received", "Amount", "Status"],
}
FIRST_ROW = 2
_NUMERIC = {"In stock", "Unit price", "Minimum", "Amount"}
# Other numbers for the cell at a column and row, on which the application tries every formula as well.
# They mirror `STAND_INS` in workbook.js. One rises and one falls, so no cell is the largest in both.
_STAND_INS: tuple[Callable[[int, int], float], ...] = (
    lambda column, row: (column + 1) * (row + 1) ** 2,
    lambda column, row: (20 - column) * (60 - row),
)
# A new cell may look as its writer likes.
ANY_LOOK = dict.fromkeys(["format", "bold", "italic", "align", "fill"], anything)


def furnish(desk: Desk) -> None:
    rng = desk.rng
    desk.scene |= {"workbook": f"{desk.projects[0]} operations", "sheet": desk.one(HEADERS)}
    fill = desk.one(["Blue", "Green"])
    for sheet in desk.shuffled(HEADERS):
        desk.tables["sheets"][sheet] = {"name": sheet}
        for letter, title in zip(ascii_uppercase, HEADERS[sheet], strict=False):
            align: Record = {"align": "right"} if title in _NUMERIC else {}
            desk.tables["cells"][f"{sheet}!{letter}1"] = {"input": title, "bold": True, "fill": fill, **align}
    products = [desk.tables["products"][key] for key in desk.where("products")[: rng.randint(11, 15)]]
    inventory = [
        [
            str(product["name"]),
            f"SKU-{sku}",
            str(stock),
            str(product["price"]),
            str(rng.randint(5, 19)),
            f"{desk.one('ABCD')}-{rng.randint(1, 9)}",
        ]
        for product, sku, stock in zip(
            products, desk.some(range(1000, 9999), 15), desk.some(range(20, 140), 15), strict=False
        )
    ]
    expenses = [
        [
            desk.one(desk.colleagues).name,
            day(desk),
            desk.one(words()["expense_categories"]),
            amount(desk),
            desk.one(["Approved", "Pending"]),
        ]
        for _ in range(rng.randint(11, 15))
    ]
    invoices = [
        [desk.one(desk.companies[1:]), f"INV-{number}", day(desk), amount(desk), desk.one(["Paid", "Due"])]
        for number in desk.some(range(1000, 5000), rng.randint(8, 11))
    ]
    for sheet, table in zip(HEADERS, [inventory, expenses, invoices], strict=True):
        fill_in(desk, sheet, table)


def day(desk: Desk) -> str:
    return desk.ago(desk.rng.uniform(1, 60))[:10]


def amount(desk: Desk) -> str:
    """A sum of money as a cell keeps it: with two decimals, of which the last is not 0."""
    return f"{desk.rng.randint(12, 980)}.{desk.rng.randint(0, 9)}{desk.rng.randint(1, 9)}"


def rows(desk: Desk, sheet: str) -> list[Row]:
    cells, letters = desk.tables["cells"], ascii_uppercase[: len(HEADERS[sheet])]
    found: list[Row] = []
    while f"{sheet}!A{(number := len(found) + FIRST_ROW)}" in cells:
        found.append([str(cells.get(f"{sheet}!{letter}{number}", {}).get("input", "")) for letter in letters])
    return found


def _cells_with(desk: Desk, sheet: str, table: Sequence[Row]) -> Table:
    def stays(key: str) -> bool:
        name, address = key.split("!")
        return name != sheet or int(address[1:]) < FIRST_ROW

    cells = {key: cell for key, cell in desk.tables["cells"].items() if stays(key)}
    for number, row in enumerate(table, FIRST_ROW):
        for letter, text in zip(ascii_uppercase, row, strict=False):
            look: Record = {"format": "currency"} if letter == "D" else {}
            if text:
                cells[f"{sheet}!{letter}{number}"] = {"input": text} | look
    return cells


def fill_in(desk: Desk, sheet: str, table: Sequence[Row]) -> None:
    desk.tables["cells"] = _cells_with(desk, sheet, table)


def becomes(desk: Desk, sheet: str, table: Sequence[Row]) -> list[Change]:
    """The goal that a sheet holds these rows."""
    changes = changes_between("cells", desk.tables["cells"], _cells_with(desk, sheet, table))
    return [
        Add("cells", {**change.fields, **ANY_LOOK}, key=change.key) if isinstance(change, Add) else change
        for change in changes
    ]


def formula(desk: Desk, key: str, reads: Sequence[str], compute: Callable[[list[float]], float]) -> Add:
    """The goal that a cell computes this function of these cells, by whatever formula, to the cent."""
    sheet = key.partition("!")[0]
    places = [(ascii_uppercase.index(address[0]), int(address[1:]) - 1) for address in reads]
    typed = [float(desk.text("cells", f"{sheet}!{address}", "input")) for address in reads]
    wanted = [compute(typed), *(compute([stand_in(*place) for place in places]) for stand_in in _STAND_INS)]

    def right(results: Value) -> bool:
        try:
            pairs = zip(strings(results or []), wanted, strict=True)
            return all(abs(float(result) - want) <= 0.00501 for result, want in pairs)
        except ValueError:  # It is no formula, or it gives text or an error.
            return False

    return Add("cells", {"input": anything, "results": right, **ANY_LOOK}, key=key)


def spoken(desk: Desk, sheet: str) -> str:
    return f'the {sheet} sheet of the "{desk.scene["workbook"]}" workbook'


def show(sheet: str) -> Click:
    return Click(f".tabs {item(sheet)}")


def cell(address: str) -> str:
    return f'[data-cell="{address}"]'


def enter(address: str, *texts: str) -> list[Step]:
    """Type into a cell and those to its right."""
    return [Click(cell(address)), Type("\t".join(texts) + "\n")]


def command(label: str) -> Click:
    return press(label, ".sheets .toolbar")
