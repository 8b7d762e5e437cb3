"""The shop: a catalogue and an account, and the steps from a product to an order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from truegym.envs.gui.families.desk import Desk, strings, words
from truegym.envs.gui.families.family import item, press
from truegym.envs.gui.families.goal import Add, Record, Value, anything, says
from truegym.envs.gui.families.steps import Click, Step, Type


@dataclass(frozen=True)
class Line:
    """So many of one product, in one colour."""

    product: str
    color: str
    quantity: int = 1

    @property
    def key(self) -> str:
        return f"{self.product}/{self.color}"

    def __str__(self) -> str:
        return f"{self.key}/{self.quantity}"


def furnish(desk: Desk) -> None:
    rng = desk.rng
    desk.scene |= {
        "shop": f"{desk.companies[1]} {desk.one(['Market', 'Goods', 'Supply'])}",
        "shopHeader": desk.one(["bold", "plain"]),
        "cards": [
            f"{brand} ending {rng.randrange(1000, 9999)}"
            for brand in desk.some(["Visa", "Mastercard", "Amex"], 2)
        ],
    }
    desk.tables |= {"cart": {}, "promotions": {}}
    for record in desk.shuffled(record for kind in words()["products"] for record in _range_of(desk, kind)):
        desk.add("products", record)
    for label in ("Home", "Office"):
        desk.tables["addresses"][label] = {**address(desk, desk.user.name)}
    for status in ("Delivered", "Shipped"):
        past_order(desk, status, line(desk, desk.where("products")[0]))


def _range_of(desk: Desk, kind: str) -> list[Record]:
    """Four products of one kind: two models from each of two makers."""
    facts = words()["products"][kind]
    prices = desk.some(range(facts["price"] * 6 // 10, facts["price"] * 15 // 10), 4)
    makers = desk.some(desk.companies, 2) * 2
    return [
        {
            "name": f"{maker} {kind} {model}",
            "kind": kind,
            "category": facts["category"],
            "blurb": facts["blurb"],
            "price": round(price + desk.one([0.49, 0.95, 0.99]), 2),
            "rating": desk.rng.randint(34, 49) / 10,
            "reviews": desk.rng.randint(12, 2400),
            "colors": desk.some(words()["colors"], 3),
            "saved": False,
        }
        for maker, model, price in zip(makers, desk.some(words()["models"], 4), prices, strict=True)
    ]


def address(desk: Desk, recipient: str) -> dict[str, str]:
    street = f"{desk.rng.randint(3, 980)} {desk.word('streets')}"
    return {
        "recipient": recipient,
        "street": street,
        "city": desk.word("cities"),
        "zip": str(desk.rng.randint(10000, 98999)),
    }


def past_order(desk: Desk, status: str, bought: Line) -> str:
    count = len(desk.tables["orders"])
    record: Record = {
        "number": 41000 + 900 * count + desk.rng.randrange(800),
        "placed": desk.ago(20 / (count + 1) ** 2),
        "status": status,
        "items": [str(bought)],
        "delivery": "Standard",
        "card": desk.listed("cards")[0],
        "promo": "",
        "total": round(price(desk, bought.product) * bought.quantity, 2),
    }
    return desk.add("orders", record | desk.tables["addresses"]["Home"])


def name(desk: Desk, product: str) -> str:
    return desk.text("products", product, "name")


def price(desk: Desk, product: str) -> float:
    return float(desk.text("products", product, "price"))


def colors(desk: Desk, product: str) -> list[str]:
    return strings(desk.tables["products"][product]["colors"])


def line(desk: Desk, product: str, quantity: int = 1) -> Line:
    """The product in a colour other than the one that its page offers first."""
    return Line(product, desk.one(colors(desk, product)[1:]), quantity)


def lookalikes(desk: Desk, product: str) -> list[str]:
    """The other products of its kind, its maker's first."""
    maker = name(desk, product).split()[0]
    others = [
        key for key in desk.where("products", kind=desk.text("products", product, "kind")) if key != product
    ]
    return sorted(others, key=lambda key: not name(desk, key).startswith(maker))


def ordered(
    desk: Desk, lines: Sequence[Line], to: Mapping[str, Value], *, any_color: bool = False, **choices: str
) -> Add:
    """The goal of one order for these lines: by default with standard delivery, any card and no code."""

    def shape(texts: Sequence[str]) -> list[list[str]]:
        return sorted(text.split("/")[:: 2 if any_color else 1] for text in texts)

    def right_items(items: Value) -> bool:
        return shape(strings(items)) == shape([str(wanted) for wanted in lines])

    free = dict.fromkeys(["number", "placed", "total", "card"], anything)
    place = {field: says(str(text), any_case=True) for field, text in to.items()}
    fixed = {"status": "Processing", "delivery": "Standard", "promo": ""}
    return Add("orders", {**free, **place, **fixed, **choices, "items": right_items})


def browse(desk: Desk, product: str) -> Click:
    return press(desk.text("products", product, "category"), ".categories")


def add_to_cart(desk: Desk, wanted: Line) -> list[Step]:
    color = [] if wanted.color == colors(desk, wanted.product)[0] else [press(wanted.color, ".product-page")]
    more = [press("Increase quantity")] * (wanted.quantity - 1)
    return [browse(desk, wanted.product), Click(item(wanted.product)), *color, *more, press("Add to cart")]


def option(label: str) -> Click:
    return press(label, ".options")


def ship_to(place: Mapping[str, str]) -> list[Step]:
    return [option("New address"), Type("\t".join(place.values()))]


CART = press("Cart", ".shop-header")
CHECKOUT = press("Proceed to checkout")
PLACE_ORDER = press("Place order")
