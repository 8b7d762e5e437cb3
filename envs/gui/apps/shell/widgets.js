// The controls that every application shares.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { menuBelow } from "./overlays.js";

const base = (label, onclick) => ({ type: "button", "aria-label": label, onclick });

export const button = (label, onclick, { glyph, ...props } = {}) =>
  h("button.button", { ...base(label, onclick), ...props }, glyph && icon(glyph), h("span", label));

/** A button that shows only its icon. */
export const tool = (label, glyph, onclick, props) =>
  h("button.tool", { ...base(label, onclick), title: label, ...props }, icon(glyph));

export const checkbox = (label, checked, onclick) =>
  h("button.checkbox", { ...base(label, onclick), role: "checkbox", "aria-checked": checked }, icon("check"));

export const toggle = (label, checked, onclick) =>
  h("button.switch", { ...base(label, onclick), role: "switch", "aria-checked": checked });

export const radio = (label, checked, onclick, ...content) =>
  h("button.radio", { ...base(label, onclick), role: "radio", "aria-checked": checked }, h("i"), content);

export const navItem = (label, glyph, current, onclick, { count, ...props } = {}) =>
  h(
    "button.nav-item",
    { ...base(label, onclick), "aria-current": current, ...props },
    icon(glyph),
    h("span.clip", label),
    count > 0 && h("b", count),
  );

/** A text box that edits `model[name]`. */
export const input = (label, model, name, { tag = "input", ...props } = {}) =>
  h(`${tag}.input`, {
    "aria-label": label,
    autocomplete: "off",
    maxlength: tag === "input" ? 300 : 10000,
    value: model[name],
    oninput: (event) => (model[name] = event.target.value),
    ...props,
  });

export const searchBox = (label, model, props) =>
  h(
    "label.search",
    icon("search"),
    input(label, model, "query", { placeholder: label, role: "searchbox", ...props }),
  );

export const field = (label, control) => h(".field", h("span", { "aria-hidden": true }, label), control);

export function dropdown(label, value, options, choose) {
  const items = options.map((option) => ({
    label: option,
    checked: option === value,
    run: () => choose(option),
  }));
  const props = { ...base(label, (_, element) => menuBelow(element, items)), role: "combobox" };
  return h("button.dropdown", { ...props, "aria-haspopup": "menu" }, h("span.clip", value), icon("down"));
}

export const hueOf = (text) => [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);

export function avatar(name, size) {
  const initials = name
    .split(" ")
    .slice(0, 2)
    .map((word) => [...word][0])
    .join("");
  return h("span.avatar", { class: size, style: `--hue:${hueOf(name)}`, "aria-hidden": true }, initials);
}

export const chip = (text, hue = hueOf(text)) => h("span.chip", { style: `--hue:${hue}` }, text);
export const emptyState = (glyph, text) => h(".empty", icon(glyph), h("p", text));
export const spacer = () => h(".spacer");
export const divider = () => h(".divider");
