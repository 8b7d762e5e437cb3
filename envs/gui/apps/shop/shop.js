// The shop: its header, the catalogue and a product's page.

import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { compare, formatNumber, matches, money, plural, rows, showNotice, scene, tables } from "../shell/store.js";
import { button, dropdown, emptyState, field, searchBox, spacer, tool } from "../shell/widgets.js";
import { cartPage, checkoutPage, MAX_QUANTITY, ordersPage, stepper } from "./checkout.js";
import { COLORS, picture } from "./pictures.js";

const ORDERINGS = {
  Featured: () => 0,
  "Price: low to high": (a, b) => a.price - b.price,
  "Price: high to low": (a, b) => b.price - a.price,
  "Top rated": (a, b) => b.rating - a.rating,
};

const ui = {
  page: "catalogue",
  category: "All",
  query: "",
  ordering: "Featured",
  product: null,
  color: null,
  quantity: 1,
};

const go = (page) => (ui.page = page);
const browse = (category) => Object.assign(ui, { page: "catalogue", category, query: "" });
const inspect = ({ id, colors }) =>
  Object.assign(ui, { page: "product", product: id, color: colors[0], quantity: 1 });
const flipSaved = (id) => (tables.products[id].saved = !tables.products[id].saved);

const rating = ({ rating: score, reviews }) =>
  h(
    ".rating.row",
    icon("star", "starred"),
    h("b", score.toFixed(1)),
    h("span.muted", `(${formatNumber(reviews, 0)} reviews)`),
  );

const productCard = (product) =>
  h(
    "article.product",
    { "data-id": product.id, "aria-label": product.name, onclick: () => inspect(product) },
    picture(product.kind, product.colors[0]),
    tool("Save to wishlist", "heart", () => flipSaved(product.id), { "aria-pressed": product.saved }),
    h("button.title.clip", product.name),
    rating(product),
    h(
      ".row",
      h("b.price.spacer", money(product.price)),
      product.colors.map((color) => h("i.dot", { style: `background:${COLORS[color]}` })),
    ),
  );

function productList(title, products) {
  const sorted = products.sort(ORDERINGS[ui.ordering]);
  return h(
    ".stack",
    h(
      ".row",
      h("h1.clip", title),
      h("span.muted.spacer", plural(products.length, "product")),
      h("span.muted", "Sort by"),
      dropdown("Sort by", ui.ordering, Object.keys(ORDERINGS), (ordering) => (ui.ordering = ordering)),
    ),
    sorted.length ? h(".products", sorted.map(productCard)) : emptyState("search", "No products found"),
  );
}

function cataloguePage() {
  const query = ui.query.trim();
  const found = ({ name, kind, category }) => matches(query, name, `${kind}s`, category);
  if (query) return productList(`Results for “${query}”`, rows("products").filter(found));
  if (ui.category === "All") return productList("All products", rows("products"));
  return productList(
    ui.category,
    rows("products").filter(({ category }) => category === ui.category),
  );
}

function addToCart() {
  const key = `${ui.product}/${ui.color}`;
  tables.cart[key] = { quantity: Math.min(MAX_QUANTITY, (tables.cart[key]?.quantity ?? 0) + ui.quantity) };
  showNotice(`Added ${plural(ui.quantity, "item")} to your cart`);
}

function productPage() {
  const product = tables.products[ui.product];
  const swatch = (color) =>
    h(
      "button.button.swatch",
      {
        role: "radio",
        "aria-label": color,
        "aria-checked": color === ui.color,
        onclick: () => (ui.color = color),
      },
      h("i.dot", { style: `background:${COLORS[color]}` }),
      color,
    );
  return h(
    ".product-page.box",
    picture(product.kind, ui.color),
    h(
      ".stack",
      h(
        ".row",
        button("Back to results", () => go("catalogue"), { glyph: "back", class: "flat" }),
      ),
      h("h1", product.name),
      rating(product),
      h("b.price", money(product.price)),
      h("p.prose.muted", product.blurb),
      field("Color", h(".row", { role: "radiogroup", "aria-label": "Color" }, product.colors.map(swatch))),
      field(
        "Quantity",
        stepper(ui.quantity, (quantity) => (ui.quantity = quantity)),
      ),
      h(
        ".row",
        button("Add to cart", addToCart, { glyph: "cart", class: "primary large" }),
        button(product.saved ? "Remove from wishlist" : "Save to wishlist", () => flipSaved(ui.product), {
          glyph: "heart",
          class: "large",
        }),
      ),
      h(".row.saving", icon("package"), "In stock · Free standard delivery · 30-day returns"),
    ),
  );
}

const PAGES = {
  catalogue: cataloguePage,
  product: productPage,
  wishlist: () =>
    productList(
      "Your wishlist",
      rows("products").filter((product) => product.saved),
    ),
  cart: cartPage,
  checkout: checkoutPage,
  orders: ordersPage,
};

function header() {
  const inCart = rows("cart").reduce((sum, line) => sum + line.quantity, 0);
  const categories = [
    "All",
    ...[...new Set(rows("products").map((product) => product.category))].sort(compare),
  ];
  const tab = (category) =>
    h(
      "button",
      {
        "aria-label": category,
        "aria-current": ui.page === "catalogue" && !ui.query && category === ui.category,
        onclick: () => browse(category),
      },
      category,
    );
  return [
    h(
      "header.shop-header.row",
      { class: scene.shopHeader },
      h("button.logo.row", { onclick: () => browse("All") }, icon("bag"), scene.shop),
      searchBox("Search products", ui, {
        oninput: (event) => Object.assign(ui, { query: event.target.value, page: "catalogue" }),
      }),
      spacer(),
      button("Wishlist", () => go("wishlist"), { glyph: "heart", class: "flat" }),
      button("Orders", () => go("orders"), { glyph: "package", class: "flat" }),
      h(
        "button.button.flat",
        { "aria-label": "Cart", onclick: () => go("cart") },
        icon("cart"),
        "Cart",
        h("b.badge", inCart),
      ),
    ),
    h(
      "nav.categories",
      { "aria-label": "Categories" },
      categories.map(tab),
      spacer(),
      h("span.muted", "Free standard delivery on every order"),
    ),
  ];
}

export const shop = {
  name: "Shop",
  glyph: "bag",
  hue: 20,
  title: () => `${scene.shop} – Shop`,
  view: () =>
    h(
      ".app.shop",
      h(
        ".pane",
        header(),
        h(".shop-page.scroll", { key: ui.page + ui.category + ui.query }, PAGES[ui.page](go)),
      ),
    ),
};
