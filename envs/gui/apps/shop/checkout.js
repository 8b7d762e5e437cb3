// The cart, the checkout and the orders. A cart line is keyed `product/colour`.

import { h } from "../shell/dom.js";
import { openDialog } from "../shell/overlays.js";
import { compare, longDate, money, newKey, rows, showNotice, scene, tables } from "../shell/store.js";
import { button, chip, emptyState, field, input, radio, spacer, tool } from "../shell/widgets.js";
import { picture } from "./pictures.js";

export const MAX_QUANTITY = 20;
const DELIVERY = {
  Standard: [0, "4–6 business days"],
  Express: [8.5, "2 business days"],
  Overnight: [19, "Next business day"],
};
const ADDRESS_FIELDS = { recipient: "Full name", street: "Street address", city: "City", zip: "ZIP code" };
const STATUS_HUES = { Processing: 80, Shipped: 250, Delivered: 150, Cancelled: 25 };

const blankForm = () => ({
  address: "Home",
  recipient: "",
  street: "",
  city: "",
  zip: "",
  delivery: "Standard",
  card: scene.cards[0],
  code: "",
  promo: "",
  error: "",
});
let form = null;

function lineOf(key, quantity) {
  const [id, color] = key.split("/");
  return { key, color, quantity, product: tables.products[id] };
}

const cartLines = () => rows("cart").map(({ id, quantity }) => lineOf(id, quantity));
const subtotal = () => cartLines().reduce((sum, { product, quantity }) => sum + product.price * quantity, 0);
const discount = () =>
  form.promo ? Math.round(subtotal() * tables.promotions[form.promo].percent) / 100 : 0;
const total = () => Math.round((subtotal() - discount() + DELIVERY[form.delivery][0]) * 100) / 100;
const amountRow = (label, amount, extra) =>
  h(".row", { class: extra }, h("span.spacer", label), money(amount));

export const stepper = (quantity, set) =>
  h(
    ".stepper",
    { role: "group", "aria-label": "Quantity" },
    tool("Decrease quantity", "minus", () => set(quantity - 1), { disabled: quantity <= 1 }),
    h("b", quantity),
    tool("Increase quantity", "plus", () => set(quantity + 1), { disabled: quantity >= MAX_QUANTITY }),
  );

const lineView = ({ key, color, product }, detail, ...controls) =>
  h(
    ".order-line.row",
    { "data-id": key },
    picture(product.kind, color),
    h(".spacer", h("b", product.name), h(".muted", `${color} · ${detail}`)),
    controls,
  );

export function cartPage(go) {
  if (!cartLines().length) return emptyState("cart", "Your cart is empty");
  const line = (item) =>
    lineView(
      item,
      `${money(item.product.price)} each`,
      stepper(item.quantity, (quantity) => (tables.cart[item.key] = { quantity })),
      h("b.amount", money(item.product.price * item.quantity)),
      tool("Remove", "trash", () => delete tables.cart[item.key]),
    );
  return h(
    ".two-columns",
    h(".box.stack", h("h1", "Your cart"), cartLines().map(line)),
    h(
      ".box.stack",
      h("h2", "Summary"),
      amountRow("Subtotal", subtotal(), "total"),
      h("p.muted", "Delivery and promo codes are applied at checkout."),
      button("Proceed to checkout", () => go("checkout"), { class: "primary large" }),
    ),
  );
}

function applyCode() {
  const code = form.code.trim().toUpperCase();
  const valid = Object.hasOwn(tables.promotions, code);
  Object.assign(form, {
    promo: valid ? code : "",
    error: valid || !code ? "" : "That promo code is not valid.",
  });
}

function placeOrder(go) {
  const source = form.address ? tables.addresses[form.address] : form;
  const address = Object.fromEntries(Object.keys(ADDRESS_FIELDS).map((name) => [name, source[name].trim()]));
  const missing = Object.keys(address).find((name) => !address[name]);
  applyCode();
  if (missing) form.error = `${ADDRESS_FIELDS[missing]} is required.`;
  if (form.error) return;
  const number = Math.max(...rows("orders").map((order) => order.number)) + 37;
  const items = cartLines()
    .map(({ key, quantity }) => `${key}/${quantity}`)
    .sort();
  const { delivery, card, promo } = form;
  tables.orders[newKey()] = {
    number,
    placed: scene.now,
    status: "Processing",
    items,
    ...address,
    delivery,
    card,
    promo,
    total: total(),
  };
  tables.cart = {};
  form = null;
  go("orders");
  showNotice(`Order #${number} placed. Thank you!`);
}

export function checkoutPage(go) {
  if (!cartLines().length) return cartPage(go);
  form ??= blankForm();
  const option = (name, value, label, detail) =>
    radio(
      label,
      form[name] === value,
      () => (form[name] = value),
      h("span", h("b", label), detail && h(".muted", detail)),
    );
  const group = (title, ...options) => [
    h("h2", title),
    h(".options", { role: "radiogroup", "aria-label": title }, options),
  ];
  const onkeydown = (event) => event.key === "Enter" && applyCode();
  return h(
    ".two-columns",
    h(
      ".box.stack",
      group(
        "Shipping address",
        rows("addresses").map(({ id, street, city }) => option("address", id, id, `${street}, ${city}`)),
        option("address", null, "New address"),
      ),
      !form.address &&
        h(
          ".address-form",
          Object.entries(ADDRESS_FIELDS).map(([name, label]) =>
            field(label, input(label, form, name, { autofocus: name === "recipient" })),
          ),
        ),
      group(
        "Delivery",
        Object.entries(DELIVERY).map(([name, [price, wait]]) =>
          option("delivery", name, name, `${price ? money(price) : "Free"} · ${wait}`),
        ),
      ),
      group(
        "Payment",
        scene.cards.map((card) => option("card", card, card)),
      ),
    ),
    h(
      ".box.stack",
      h("h2", "Order summary"),
      cartLines().map((item) => lineView(item, `Qty ${item.quantity}`)),
      h(
        ".row",
        input("Promo code", form, "code", { placeholder: "Promo code", onkeydown }),
        button("Apply", applyCode),
      ),
      amountRow("Subtotal", subtotal()),
      form.promo && amountRow(`Promo ${form.promo}`, -discount(), "saving"),
      amountRow("Delivery", DELIVERY[form.delivery][0]),
      amountRow("Total", total(), "total"),
      form.error && h("p.error", { role: "alert" }, form.error),
      button("Place order", () => placeOrder(go), { glyph: "lock", class: "primary large" }),
    ),
  );
}

const confirmCancel = ({ id, number }) =>
  openDialog({
    title: `Cancel order #${number}?`,
    confirm: "Yes, cancel it",
    dismiss: "Keep order",
    content: () => h("p", "The full amount goes back to the card you paid with. This cannot be undone."),
    submit: () => void (tables.orders[id].status = "Cancelled"),
  });

export function ordersPage() {
  const item = (text) => lineView(lineOf(text), `Qty ${text.split("/")[2]}`);
  const order = (record) =>
    h(
      "article.box.stack",
      { "data-id": record.id, "aria-label": `Order ${record.number}` },
      h(
        ".row",
        h("h2", `Order #${record.number}`),
        chip(record.status, STATUS_HUES[record.status]),
        spacer(),
        h("span.muted", longDate(record.placed)),
        h("b.amount", money(record.total)),
      ),
      record.items.map(item),
      h(
        ".row",
        h(
          "span.muted.spacer.clip",
          `${record.delivery} delivery to ${record.recipient}, ${record.street}, ${record.city} · ${record.card}`,
        ),
        record.status === "Processing" && button("Cancel order", () => confirmCancel(record)),
      ),
    );
  return h(
    ".orders.stack",
    h("h1", "Your orders"),
    rows("orders")
      .sort((a, b) => compare(b.number, a.number))
      .map(order),
  );
}
