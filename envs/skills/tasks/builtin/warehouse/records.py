"""Draw the rows of a warehouse: related by their keys, written untidily, and often on a boundary."""

from collections import namedtuple
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from itertools import product
from random import Random
from typing import Any, NamedTuple, TypeVar

from truegym.envs.skills.child.frames import Column, Database, NamedTable
from truegym.envs.skills.tasks.builtin.warehouse.parts import ORDERS, load_parts

MONTHS = 6
CHANNELS = ("phone", "store", "web")
_REGIONS = ("north", "south", "west")
_SEGMENTS = ("retail", "trade", "public")
_CATEGORIES = ("tools", "paint", "garden")
_STATUSES = ("paid",) * 12 + ("open",) * 4 + ("hold", "hold", "cancelled", "void", None, None)
_KEY_FORMS = ("{}-{:03}", "{}-{:03}", "{}{}", " {}{:02} ", "{1}")
_CUSTOMERS, _DUPLICATES, _PRODUCTS = 10, 4, 9
_UNKNOWN = 999
# What a handbook allows and ordinary books lack. Code that relies only on the handbook needs no case for any.
EXTREMES = (
    "zero keys",
    "zero numbers",
    "idle customer",
    "long merges",
    "twin orders",
    "late shipping",
    "new labels",
)

Rows = Mapping[str, Sequence[Any]]
_Cells = Iterator[tuple[Any, ...]]
_T = TypeVar("_T")


class Calendar(NamedTuple):
    """The months of the books, numbered from 1."""

    month_zero: int

    def first_day(self, month: int) -> date:
        year, rest = divmod(self.month_zero + month - 1, 12)
        return date(year, rest + 1, 1)

    def name(self, month: int) -> str:
        return self.first_day(month).isoformat()[:7]


class _Order(NamedTuple):
    number: int
    account: int
    placed: date
    shipped: date | None
    # The order whose lines this one repeats.
    twin: int | None = None


def draw_rows(
    rng: Random,
    calendar: Calendar,
    tables: Collection[str],
    extremes: Collection[str] | None = None,
    orders: int = ORDERS,
) -> Rows:
    """A hidden warehouse is given its `extremes`. The visible one lacks those, and the rare cases too."""
    firm, rows = _Firm(rng, calendar, extremes, orders), {}
    for name in tables:
        make_cells: Callable[[], _Cells] = getattr(firm, f"make_{name}")
        rows[name] = list(map(_get_row_type(name)._make, make_cells()))
        rng.shuffle(rows[name])
    return rows


def to_database(rows: Rows) -> Database:
    database = {}
    for name, records in rows.items():
        kinds = load_parts().tables[name].columns.items()
        columns = [
            Column(title, kind, [cell and cell.isoformat() for cell in cells] if kind == "date" else cells)
            for (title, kind), cells in zip(kinds, zip(*records, strict=True), strict=True)
        ]
        database[name] = NamedTable(tuple(columns))
    return database


@cache
def _get_row_type(table: str) -> Any:
    return namedtuple("Row", load_parts().tables[table].columns)


class _Firm:
    """The accounts and orders that all tables refer to. Each `make_` method yields one table's rows."""

    def __init__(
        self, rng: Random, calendar: Calendar, extremes: Collection[str] | None, orders: int
    ) -> None:
        self.rng, self.calendar = rng, calendar
        self.has_rare_cases, self.extremes = extremes is not None, extremes or ()
        has_new_labels = "new labels" in self.extremes
        self.regions = _REGIONS + ("north west",) * has_new_labels
        self.channels = CHANNELS + ("web shop",) * has_new_labels
        self.start = calendar.first_day(1)
        self.days = (calendar.first_day(MONTHS + 1) - self.start).days
        self.accounts = rng.sample(range(1, 60), _CUSTOMERS + _DUPLICATES)
        self.products = rng.sample(range(1, 40), _PRODUCTS)
        self.orders: list[_Order] = []
        numbers = rng.sample(range(100, 900), orders)
        weights = [rng.choice((1, 2, 3, 5)) for _ in self.accounts]
        if "zero keys" in self.extremes:
            self.accounts[0] = self.products[1] = numbers[0] = 0
        if "idle customer" in self.extremes:
            weights[_CUSTOMERS - 1] = 0
        for number in numbers:
            if self.orders and self._is_extreme("twin orders", 0.15):
                other = self.orders[-1]
                self.orders.append(other._replace(number=number, twin=other.number))
                continue
            account, placed = rng.choices(self.accounts, weights)[0], self._draw_day()
            if self.orders and rng.random() < 0.4:
                other = self._pick(self.orders)
                if (later := other.placed + self._draw_gap()) < calendar.first_day(MONTHS + 1):
                    account, placed = other.account, later
            shipped = placed + timedelta(rng.randrange(9)) if rng.random() < 0.88 else None
            if self._is_extreme("late shipping", 0.08):
                shipped = placed + timedelta(rng.randint(30, 400))
            self.orders.append(_Order(number, account, placed, shipped))

    def make_customers(self) -> _Cells:
        for at, account in enumerate(self.accounts):
            merged_into = None
            if at >= _CUSTOMERS:
                merged_into = self._key("C", self._choose_merge(at))
            days = [order.placed for order in self.orders if order.account == account] or [self.start]
            joined = self._pick(days) - timedelta(self._pick((0, 28, 42, 56, 57)))
            referrer = self._key("C", self._pick(self.accounts)) if self.rng.random() < 0.75 else None
            labels = self._label(_SEGMENTS[at % 3]), self._label(self._pick(self.regions))
            yield self._key("C", account), *labels, joined, merged_into, referrer

    def make_moves(self) -> _Cells:
        moves = {order.placed: order.account for order in self.rng.sample(self.orders, 12)}
        for month in self.rng.sample(range(2, MONTHS + 2), 3):
            moves[self.calendar.first_day(month) - timedelta(1)] = self._pick(self.accounts)
        for since, account in moves.items():
            yield self._refer_to(account), since, self._label(self._pick(self.regions))

    def make_orders(self) -> _Cells:
        for number, account, placed, shipped, _ in self.orders:
            customer = _UNKNOWN if self._is_rare(0.02) else account
            revisions = sorted(self.rng.sample(range(1, 13), self._pick((1, 1, 1, 2, 3))))
            for revision in revisions:
                is_older = revision != revisions[-1]
                status = self._pick((*_STATUSES, *("void",) * 3) if is_older else _STATUSES)
                sent = placed + timedelta(1) if is_older and self.rng.random() < 0.6 else shipped
                labels = status and self._label(status), self._label(self._pick(self.channels))
                yield self._key("O", number), revision, self._key("C", customer), placed, sent, *labels

    def make_lines(self) -> _Cells:
        lines: dict[int, list[tuple[Any, ...]]] = {}
        for order in self.orders:
            lines[order.number] = list(self._draw_lines()) if order.twin is None else lines[order.twin]
            yield from ((self._key("O", order.number), *line) for line in lines[order.number])
        yield self._key("O", _UNKNOWN), self._key("P", self.products[0]), None, self._money(123_456)

    def make_prices(self) -> _Cells:
        for number in self.products:
            days = {self._pick(self.orders).placed for _ in range(3)}
            if self.rng.random() < 0.7:
                days.add(self.start - timedelta(self.rng.randint(1, 90)))
            for since in sorted(days):
                yield self._key("P", number), since, self._money(self.rng.randint(800, 5200))

    def make_products(self) -> _Cells:
        for at, number in enumerate(self.products[1:]):
            yield self._key("P", number), self._label(_CATEGORIES[at % 3]) if at > 1 else None

    def make_holidays(self) -> _Cells:
        for order in self.rng.sample(self.orders, 26):
            yield order.placed + timedelta(self.rng.randrange(4)), self._maybe_label(_REGIONS)

    def make_tariffs(self) -> _Cells:
        scopes = list(product(*((*labels, None) for labels in (_REGIONS, CHANNELS, _SEGMENTS))))
        for scope in self.rng.sample([one for one in scopes if one.count(None) == 2], 4) + self.rng.sample(
            [one for one in scopes if one.count(None) < 2], 9
        ):
            labels = [label and self._label(label) for label in scope]
            yield *labels, self.rng.randint(1, 12), self._money(self.rng.randint(0, 900))

    def make_refunds(self) -> _Cells:
        for order in self.rng.sample(self.orders, 44):
            for _ in range(self._pick((1, 1, 2, 3))):
                day = self._pick((order.placed, order.shipped or order.placed)) + self._draw_gap()
                amount = self.rng.randint(300, 9000) * (-1 if self.rng.random() < 0.2 else 1)
                yield (
                    self._key("O", _UNKNOWN if self._is_rare(0.03) else order.number),
                    day,
                    self._money(amount),
                )

    def make_rates(self) -> _Cells:
        for region in _REGIONS:
            days = sorted({self._pick(self.orders).placed for _ in range(8)})
            for at, since in enumerate(days):
                points = self.rng.randint(850, 1250)
                if "zero numbers" in self.extremes and (region, at) == (_REGIONS[0], 3):
                    points = 0
                yield self._label(region), since, None if at % 3 == 1 else points

    def make_vouchers(self) -> _Cells:
        numbers = iter(self.rng.sample(range(1, 200), 60))
        for order in self.rng.sample(self.orders, 20):
            issued = order.placed - timedelta(self._pick((0, 0, 7, 20)))
            expires = order.placed + timedelta(self._pick((0, 7, 28, 60)))
            amount = self.rng.randint(10, 90) * 100
            # Vouchers come in batches that are alike in some ways, so that the order of choosing counts.
            for _ in range(self._pick((1, 2, 3))):
                cells = issued, expires, self._money(amount)
                yield self._key("V", next(numbers)), self._refer_to(order.account), *cells
                issued -= timedelta(self._pick((0, 9)))
                expires = max(order.placed, expires + timedelta(self._pick((0, 0, -14, 30))))
                amount = self._pick((amount, self.rng.randint(10, 90) * 100))

    def make_payments(self) -> _Cells:
        for order in self.rng.sample(self.orders, 60):
            month = (order.placed + timedelta(self._pick((0, 31, 31)))).replace(day=1)
            day = month + timedelta(self._pick((4, 4, 5, 9, 9, 10, 19, 20, 27)))
            amount = self.rng.randint(2000, 26000) * (-1 if self.rng.random() < 0.1 else 1)
            yield self._refer_to(order.account), day, self._money(amount)

    def make_pickups(self) -> _Cells:
        for order in self.rng.sample(self.orders, 44):
            yield self._label(self._pick(_REGIONS)), order.placed + self._draw_gap()

    def _choose_merge(self, at: int) -> int:
        if at == _CUSTOMERS:
            return self.accounts[0]
        if "long merges" in self.extremes or (self.has_rare_cases and at == len(self.accounts) - 1):
            return self.accounts[at - 1]
        return self._pick(self.accounts[: _CUSTOMERS - 1])

    def _draw_lines(self) -> _Cells:
        for _ in range(0 if self._is_rare(0.04) else self._pick((1, 1, 2, 2, 3))):
            count = 0 if self._is_extreme("zero numbers", 0.06) else self.rng.randint(1, 5)
            own = 0 if self._is_rare(0.2) else self.rng.randint(500, 6000)
            quantity = None if self.rng.random() < 0.07 else count
            price = self._money(own) if self.rng.random() < 0.2 else None
            yield from [(self._key("P", self._pick(self.products)), quantity, price)] * (
                1 + self._is_rare(0.04)
            )

    def _is_extreme(self, kind: str, chance: float) -> bool:
        return kind in self.extremes and self.rng.random() < chance

    def _pick(self, items: Sequence[_T]) -> _T:
        """Several times faster than `choice`, which a warehouse would call thousands of times."""
        return items[int(self.rng.random() * len(items))]

    def _is_rare(self, chance: float) -> bool:
        return self.has_rare_cases and self.rng.random() < chance

    def _draw_day(self) -> date:
        return self.start + timedelta(self.rng.randrange(self.days))

    def _draw_gap(self) -> timedelta:
        """The handbook's spans are whole weeks, so these are on a boundary or just past it."""
        return timedelta(self._pick((0, 0, 3, 7, 7, 8, 14, 14, 15, 21, 21, 22, 28, 28, 29)))

    def _key(self, letter: str, number: int) -> str:
        text = self._pick(_KEY_FORMS).format(letter if self.rng.random() < 0.8 else letter.lower(), number)
        return f"{text.rstrip()}/{self.rng.randint(1, 3)}" if self._is_rare(0.03) else text

    def _refer_to(self, account: int) -> str:
        return self._key("C", _UNKNOWN if self._is_rare(0.02) else account)

    def _label(self, label: str) -> str:
        return self._pick((label, label, label.title(), label.upper(), f" {label}", f"{label.title()} "))

    def _maybe_label(self, labels: Sequence[str]) -> str | None:
        return self._label(self._pick(labels)) if self.rng.random() < 0.7 else None

    def _money(self, cents: int) -> str:
        plain = f"{abs(cents) // 100:,}.{abs(cents) % 100:02}"
        text = self._pick((plain, f"${plain}", f"$ {plain}", plain.rstrip("0").rstrip(".")))
        return f"({text})" if cents < 0 else text
