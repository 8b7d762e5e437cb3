"""Families in the shop."""

from dataclasses import replace

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.family import Plan, each, family, item, one_of_many, pick, press
from truegym.envs.gui.families.goal import Add, Edit, Remove
from truegym.envs.gui.families.kits import shop
from truegym.envs.gui.families.kits.shop import CART, CHECKOUT, PLACE_ORDER, Line
from truegym.envs.gui.families.steps import Click, Step


@family("easy", "shop")
def shop_wishlist(desk: Desk) -> Plan:
    """Save one product to the wishlist."""
    target = desk.one(list(desk.tables["products"])[:8])
    return one_of_many(
        f"Save the {shop.name(desk, target)} to my wishlist.",
        [Edit("products", target, {"saved": True})],
        lambda key: [press("Save to wishlist", item(key))],
        target,
        shop.lookalikes(desk, target),
    )


@family("normal", "shop")
def shop_add_to_cart(desk: Desk) -> Plan:
    """Put a product in the cart, in a given colour and quantity."""
    wanted = shop.line(desk, desk.where("products")[0], desk.rng.randint(2, 3))
    others = [
        replace(wanted, color=color) for color in shop.colors(desk, wanted.product) if color != wanted.color
    ]
    return one_of_many(
        f"Add {wanted.quantity} of the {shop.name(desk, wanted.product)} in {wanted.color.lower()} to my "
        "shopping cart. Don't check out.",
        [Add("cart", {"quantity": wanted.quantity}, key=wanted.key)],
        lambda line: shop.add_to_cart(desk, line),
        wanted,
        others,
    )


@family("normal", "shop")
def shop_cancel_order(desk: Desk) -> Plan:
    """Cancel the open order that holds a product."""
    product = desk.where("products")[0]
    bought = [product, *shop.lookalikes(desk, product)[:2]]
    orders = {key: shop.past_order(desk, "Processing", shop.line(desk, key)) for key in desk.shuffled(bought)}
    return one_of_many(
        f"Cancel my pending shop order for the {shop.name(desk, product)}.",
        [Edit("orders", orders[product], {"status": "Cancelled"})],
        lambda key: [press("Orders"), press("Cancel order", item(orders[key])), Click(".dialog .primary")],
        product,
        bought[1:],
    )


@family("hard", "shop")
def shop_buy_cheapest(desk: Desk) -> Plan:
    """Buy the cheapest product that is rated well enough."""
    products = desk.tables["products"]
    category = products[desk.where("products")[0]]["category"]
    by_price = sorted(desk.where("products", category=category), key=lambda key: (shop.price(desk, key), key))
    for place, key in enumerate(by_price):  # no two prices tie
        products[key]["price"] = round(shop.price(desk, key) + place, 2)
    bar, place = desk.one([40, 42, 45]), desk.rng.randint(1, 4)
    for key in by_price[:place]:
        products[key]["rating"] = (bar - desk.rng.randint(1, 5)) / 10
    products[by_price[place]]["rating"] = (bar + desk.rng.randint(0, 3)) / 10
    lines = [Line(key, shop.colors(desk, key)[0]) for key in by_price]
    delivery = desk.one(["Express", "Overnight"])

    def buy(*wanted: Line) -> list[Step]:
        paying = [CART, CHECKOUT, shop.option(delivery), PLACE_ORDER]
        adding = each(lambda line: shop.add_to_cart(desk, line), wanted)
        return [*pick("Sort by", "Price: low to high"), *adding, *paying]

    return Plan(
        f"At {desk.scene['shop']}, buy the cheapest {category} product that is rated {bar / 10} or "
        f"higher: just one, in any color. Send it to my Home address by {delivery} delivery.",
        [
            shop.ordered(
                desk, [lines[place]], desk.tables["addresses"]["Home"], any_color=True, delivery=delivery
            )
        ],
        reference=buy(lines[place]),
        every_item=buy(*lines[: place + 1]),
        near_miss=buy(lines[0]),
    )


@family("expert", "shop")
def shop_send_gift(desk: Desk) -> Plan:
    """Mend the cart, add to it, and check out to a new address."""
    kept, dropped, added = (shop.line(desk, key) for key in desk.where("products")[:3])
    for line in desk.shuffled([kept, dropped]):
        desk.tables["cart"][line.key] = {"quantity": 1}
    place, card = shop.address(desk, desk.one(desk.strangers).name), desk.listed("cards")[1]

    def remove(line: Line) -> Click:
        return press("Remove", item(line.key))

    def more(line: Line) -> Click:
        return press("Increase quantity", item(line.key))

    def buy(*mending: Step) -> list[Step]:
        paying = [CHECKOUT, *shop.ship_to(place), shop.option("Express"), shop.option(card), PLACE_ORDER]
        return [*shop.add_to_cart(desk, added), CART, *mending, *paying]

    return Plan(
        f"In my shopping cart, replace the {shop.name(desk, dropped.product)} with one "
        f"{shop.name(desk, added.product)} in {added.color.lower()}, and raise the quantity of the "
        f"{shop.name(desk, kept.product)} to 2. Then order it all for {place['recipient']}, "
        f"{place['street']}, {place['city']}, ZIP {place['zip']}, by Express delivery, paying with the "
        f"{card}.",
        [
            Remove("cart", kept.key),
            Remove("cart", dropped.key),
            shop.ordered(desk, [replace(kept, quantity=2), added], place, delivery="Express", card=card),
        ],
        reference=buy(remove(dropped), more(kept)),
        every_item=buy(remove(dropped), more(kept), more(added)),
        near_miss=buy(more(kept)),
    )
