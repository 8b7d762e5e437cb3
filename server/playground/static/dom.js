// Build elements. A string always becomes a text node, so nothing that a task or a model wrote is read as markup.

/** `h("button.primary", {onclick}, "Go")`. Properties are optional; children may be nested, null or false. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const $ = (id) => document.getElementById(id);

/** Tell the visitor what went wrong, or with no message, clear the notice. */
export function notify(message = "") {
  $("notice").textContent = message;
}

export const button = (label, onclick, style = "") => h(`button${style}`, { type: "button", onclick }, label);

export const field = (label, control) => h("label.field", h("span", label), control);

export const input = (properties) =>
  h("input", { spellcheck: false, autocapitalize: "off", autocomplete: "off", ...properties });

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit }, children);
}

/** Fill `element` with buttons of which one is pressed. Returns a function that presses one without a click. */
export function segments(element, labels, choose) {
  const press = (label) => buttons.forEach((one, n) => one.setAttribute("aria-pressed", labels[n] === label));
  const buttons = labels.map((label) =>
    button(label, () => {
      press(label);
      choose(label);
    }),
  );
  fill(element, buttons);
  press(labels[0]);
  return press;
}

export function meter(label, share) {
  const bar = h(share === 1 ? "i.full" : "i");
  bar.style.width = `${share * 100}%`;
  return h("div.meter", h("span", label), h("b", `${Math.round(share * 100)}%`), h("div", bar));
}

/** A framed part of a view, under a bar that holds `title`. */
export const pane = (title, ...children) => h("div.pane", h("header", title), children);

/** The footer of an editor's pane: what Ctrl+Enter does there, and its buttons. */
export const controls = (effect, ...buttons) =>
  h("footer", h("p.hint.grow", h("span.shortcut", h("kbd", "Ctrl"), h("kbd", "Enter"), effect)), buttons);

/** A task's description, with its heading, lists, fences and `code` set apart. */
export function prose(text) {
  const inline = (line) => line.split(/`([^`]+)`/).map((part, n) => (n % 2 ? h("code", part) : part));
  const block = (line) => {
    if (line.startsWith("# ")) return h("h2", inline(line.slice(2)));
    return line.startsWith("- ") ? h("p.item", inline(line.slice(2))) : h("p", inline(line));
  };
  const parts = text.split(/^```\w*\n([^]*?)\n```$/m);
  return h(
    "div.prose",
    parts.map((part, n) => (n % 2 ? h("pre", part) : part.split("\n").filter(Boolean).map(block))),
  );
}
