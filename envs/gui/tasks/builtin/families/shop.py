"""The families in the shop."""

from dataclasses import replace

from truegym.envs.gui.grading.goal import Add, Edit, Remove
from truegym.envs.gui.tasks.builtin.applications import shop
from truegym.envs.gui.tasks.builtin.applications.shop import Line
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import act_on_first, click, family, locate, pick
from truegym.envs.gui.tasks.builtin.gestures import Click
from truegym.envs.gui.tasks.builtin.task import Draft


@family("easy", "shop")
def shop_wishlist(pc: Computer) -> Draft:
    """Save one product to the wishlist."""
    target = pc.choose(list(pc.tables["products"])[:8])
    keys = [target, *shop.find_lookalikes(pc, target)]
    text = f"Save the {shop.get_name(pc, target)} to my wishlist."
    goal = [Edit("products", target, {"saved": True})]
    return act_on_first(text, goal, lambda key: [click("Save to wishlist", locate(key))], keys)


@family("normal", "shop")
def shop_add_to_cart(pc: Computer) -> Draft:
    """Put a product in the cart, in a given colour and quantity."""
    wanted = shop.choose_line(pc, pc.find("products")[0], pc.rng.randint(2, 3))
    other_colors = [color for color in shop.get_colors(pc, wanted.product) if color != wanted.color]
    return act_on_first(
        f"Add {wanted.quantity} of the {shop.get_name(pc, wanted.product)} in {wanted.color.lower()} to my "
        "shopping cart. Don't check out.",
        [Add("cart", {"quantity": wanted.quantity}, key=wanted.key)],
        lambda color: shop.add_to_cart(pc, replace(wanted, color=color)),
        [wanted.color, *other_colors],
    )


@family("normal", "shop")
def shop_cancel_order(pc: Computer) -> Draft:
    """Cancel the open order that contains a product."""
    target = pc.find("products")[0]
    keys = [target, *shop.find_lookalikes(pc, target)[:2]]
    orders = {key: shop.add_order(pc, "Processing", shop.choose_line(pc, key)) for key in pc.shuffle(keys)}
    return act_on_first(
        f"Cancel my pending shop order for the {shop.get_name(pc, target)}.",
        [Edit("orders", orders[target], {"status": "Cancelled"})],
        lambda key: [click("Orders"), click("Cancel order", locate(orders[key])), Click(".dialog .primary")],
        keys,
    )


@family("hard", "shop")
def shop_buy_cheapest(pc: Computer) -> Draft:
    """Buy the cheapest product that is rated well enough."""
    products, home = pc.tables["products"], pc.tables["addresses"]["Home"]
    category = products[pc.find("products")[0]]["category"]
    by_price = sorted(pc.find("products", category=category), key=lambda key: (shop.get_price(pc, key), key))
    for rank, key in enumerate(by_price):  # This makes sure that no two prices are equal.
        products[key]["price"] = round(shop.get_price(pc, key) + rank, 2)
    min_tenths, rank = pc.choose([40, 42, 45]), pc.rng.randint(1, 4)
    for key in by_price[:rank]:
        products[key]["rating"] = (min_tenths - pc.rng.randint(1, 5)) / 10
    products[by_price[rank]]["rating"] = (min_tenths + pc.rng.randint(0, 3)) / 10
    lines = [Line(key, shop.get_colors(pc, key)[0]) for key in by_price]
    delivery = pc.choose(["Express", "Overnight"])
    pay = shop.check_out(shop.click_option(delivery))
    return Draft(
        f"At {pc.scene['shop']}, buy the cheapest {category} product that is rated {min_tenths / 10} or "
        f"higher: just one, in any color. Send it to my Home address by {delivery} delivery.",
        [shop.expect_order(pc, [lines[rank]], home, any_color=True, delivery=delivery)],
        reference=[*shop.add_to_cart(pc, lines[rank]), *pay],
        every_item=[*shop.add_to_cart(pc, *lines[: rank + 1]), *pay],
        near_miss=[*shop.add_to_cart(pc, lines[0]), *pay],
    ).start_with(*pick("Sort by", "Price: low to high"))


@family("expert", "shop")
def shop_send_gift(pc: Computer) -> Draft:
    """Fix the cart, add to it, and check out to a new address."""
    kept, dropped, added = (shop.choose_line(pc, key) for key in pc.find("products")[:3])
    for line in pc.shuffle([kept, dropped]):
        pc.tables["cart"][line.key] = {"quantity": 1}
    address, card = shop.choose_address(pc, pc.choose(pc.strangers).name), pc.get_list("cards")[1]
    order = shop.expect_order(pc, [replace(kept, quantity=2), added], address, delivery="Express", card=card)
    choices = [*shop.ship_to(address), shop.click_option("Express"), shop.click_option(card)]
    remove, increase = click("Remove", locate(dropped.key)), click("Increase quantity", locate(kept.key))
    increase_added = click("Increase quantity", locate(added.key))
    return Draft(
        f"In my shopping cart, replace the {shop.get_name(pc, dropped.product)} with one "
        f"{shop.get_name(pc, added.product)} in {added.color.lower()}, and raise the quantity of the "
        f"{shop.get_name(pc, kept.product)} to 2. Then order it all for {address['recipient']}, "
        f"{address['street']}, {address['city']}, ZIP {address['zip']}, by Express delivery, paying with the "
        f"{card}.",
        [Remove("cart", kept.key), Remove("cart", dropped.key), order],
        reference=shop.check_out(*choices, in_cart=[remove, increase]),
        every_item=shop.check_out(*choices, in_cart=[remove, increase, increase_added]),
        near_miss=shop.check_out(*choices, in_cart=[increase]),
    ).start_with(*shop.add_to_cart(pc, added))
