"""The shop: a catalogue and an account, and the gestures that lead from a product to an order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from truegym.envs.gui.grading.goal import SET_BY_APP, Add, Record, Rule, Value, accept_text, as_strings
from truegym.envs.gui.tasks.builtin.computer import Computer, load_words
from truegym.envs.gui.tasks.builtin.family import click, locate
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture, Type


@dataclass(frozen=True)
class Line:
    """A line of a cart or an order: a quantity of one product in one colour."""

    product: str
    color: str
    quantity: int = 1

    @property
    def key(self) -> str:
        return f"{self.product}/{self.color}"

    def __str__(self) -> str:
        return f"{self.key}/{self.quantity}"


def populate(pc: Computer) -> None:
    pc.scene["shop"] = f"{pc.companies[1]} {pc.choose(['Market', 'Goods', 'Supply'])}"
    pc.scene["shopHeader"] = pc.choose(["bold", "plain"])
    brands = pc.sample(["Visa", "Mastercard", "Amex"], 2)
    pc.scene["cards"] = [f"{brand} ending {pc.rng.randrange(1000, 9999)}" for brand in brands]
    pc.tables |= {"cart": {}, "promotions": {}}
    for record in pc.shuffle(one for kind in load_words()["products"] for one in _make_products(pc, kind)):
        pc.add("products", record)
    for label in ("Home", "Office"):
        pc.tables["addresses"][label] = {**choose_address(pc, pc.user.name)}
    for status in ("Delivered", "Shipped"):
        add_order(pc, status, choose_line(pc, pc.find("products")[0]))


def _make_products(pc: Computer, kind: str) -> list[Record]:
    """Four products of one kind: two models from each of two makers."""
    facts = load_words()["products"][kind]
    prices = pc.sample(range(facts["price"] * 6 // 10, facts["price"] * 15 // 10), 4)
    makers = pc.sample(pc.companies, 2) * 2
    return [
        {
            "name": f"{maker} {kind} {model}",
            "kind": kind,
            "category": facts["category"],
            "blurb": facts["blurb"],
            "price": round(price + pc.choose([0.49, 0.95, 0.99]), 2),
            "rating": pc.rng.randint(34, 49) / 10,
            "reviews": pc.rng.randint(12, 2400),
            "colors": pc.sample(load_words()["colors"], 3),
            "saved": False,
        }
        for maker, model, price in zip(makers, pc.sample(load_words()["models"], 4), prices, strict=True)
    ]


def choose_address(pc: Computer, recipient: str) -> dict[str, str]:
    street, city = f"{pc.rng.randint(3, 980)} {pc.choose_word('streets')}", pc.choose_word("cities")
    return {"recipient": recipient, "street": street, "city": city, "zip": str(pc.rng.randint(10000, 98999))}


def add_order(pc: Computer, status: str, line: Line) -> str:
    count = len(pc.tables["orders"])
    record: Record = {
        "number": 41000 + 900 * count + pc.rng.randrange(800),
        "placed": pc.format_ago(20 / (count + 1) ** 2),
        "status": status,
        "items": [str(line)],
        "delivery": "Standard",
        "card": pc.get_list("cards")[0],
        "promo": "",
        "total": round(get_price(pc, line.product) * line.quantity, 2),
    }
    return pc.add("orders", record | pc.tables["addresses"]["Home"])


def get_name(pc: Computer, product: str) -> str:
    return pc.get_text("products", product, "name")


def get_price(pc: Computer, product: str) -> float:
    return float(pc.get_text("products", product, "price"))


def get_colors(pc: Computer, product: str) -> list[str]:
    return as_strings(pc.tables["products"][product]["colors"])


def choose_line(pc: Computer, product: str, quantity: int = 1) -> Line:
    """The product in a colour other than the one that its page selects by default."""
    return Line(product, pc.choose(get_colors(pc, product)[1:]), quantity)


def find_lookalikes(pc: Computer, product: str) -> list[str]:
    """The other products of the same kind, starting with the same maker's."""
    maker, kind = get_name(pc, product).split()[0], pc.get_text("products", product, "kind")
    others = [key for key in pc.find("products", kind=kind) if key != product]
    return sorted(others, key=lambda key: not get_name(pc, key).startswith(maker))


def expect_order(
    pc: Computer, lines: Sequence[Line], to: Mapping[str, Value], any_color: bool = False, **fields: str
) -> Add:
    """One order for these lines. What `fields` doesn't name stays as the checkout offers it."""

    def normalize(texts: Iterable[str]) -> list[list[str]]:
        return sorted(text.split("/")[:: 2 if any_color else 1] for text in texts)

    def has_lines(items: Value) -> bool:
        return normalize(as_strings(items)) == normalize(map(str, lines))

    stamp = dict.fromkeys(["number", "placed", "total"], SET_BY_APP)
    address = {field: accept_text(str(text), any_case=True) for field, text in to.items()}
    defaults = {"status": "Processing", "delivery": "Standard", "card": pc.get_list("cards")[0], "promo": ""}
    items = Rule([*map(str, lines)], has_lines)
    return Add("orders", {**stamp, **address, **defaults, **fields, "items": items})


def add_to_cart(pc: Computer, *lines: Line) -> list[Gesture]:
    gestures: list[Gesture] = []
    for line in lines:
        category = pc.get_text("products", line.product, "category")
        gestures += [click(category, ".categories"), Click(locate(line.product))]
        if line.color != get_colors(pc, line.product)[0]:
            gestures.append(click(line.color, ".product-page"))
        gestures += [click("Increase quantity")] * (line.quantity - 1) + [click("Add to cart")]
    return gestures


def click_option(label: str) -> Click:
    return click(label, ".options")


def ship_to(address: Mapping[str, str]) -> list[Gesture]:
    return [click_option("New address"), Type("\t".join(address.values()))]


def check_out(*choices: Gesture, in_cart: Iterable[Gesture] = ()) -> list[Gesture]:
    """Open the cart and do `in_cart` there, then make the checkout's choices and place the order."""
    open_cart = click("Cart", ".shop-header")
    return [open_cart, *in_cart, click("Proceed to checkout"), *choices, click("Place order")]
