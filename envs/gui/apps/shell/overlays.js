// What floats above a window: menus, dialogs and the thing being dragged.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const MENU_WIDTH = 220;
const MENU_ROW = 30;
const DRAG_THRESHOLD = 5;

let menu = null;
let dialog = null;
let drag = null;

export const hasDialog = () => dialog !== null;
export const isModal = () => Boolean(menu || dialog);

/** Items are `{label, run, glyph?, checked?, disabled?}`. */
export function menuAt({ clientX, clientY }, items, width = MENU_WIDTH) {
  const height = items.length * MENU_ROW + 12;
  const left = Math.max(4, Math.min(clientX, innerWidth - width - 4));
  const top = Math.max(4, Math.min(clientY, innerHeight - height - 4));
  menu = { items, opener: document.activeElement, style: `left:${left}px;top:${top}px;width:${width}px` };
}

export function menuBelow(element, items) {
  const box = element.getBoundingClientRect();
  menuAt({ clientX: box.left, clientY: box.bottom + 4 }, items, Math.max(box.width, MENU_WIDTH));
}

function closeMenu() {
  menu.opener?.focus({ preventScroll: true });
  menu = null;
}

function menuView() {
  const item = ({ label, run, glyph, checked, disabled }) =>
    h(
      "button",
      {
        role: checked === undefined ? "menuitem" : "menuitemradio",
        "aria-label": label,
        "aria-checked": checked,
        disabled,
        onclick: () => (closeMenu(), run()),
      },
      icon(checked ? "check" : (glyph ?? "check"), !checked && !glyph && "blank"),
      h("span.clip", label),
    );
  return h(
    ".backdrop",
    { onclick: closeMenu, oncontextmenu: closeMenu },
    h(".menu", { role: "menu", style: menu.style, tabindex: -1, autofocus: true }, menu.items.map(item)),
  );
}

/** `content` is called at every redraw. With `submit`, Enter confirms; a string that it returns is an error. */
export const openDialog = (options) => (dialog = { ...options, error: "" });
export const closeDialog = () => (dialog = null);

function submitDialog() {
  const error = dialog.submit?.();
  if (typeof error === "string") dialog.error = error;
  else if (dialog.submit) closeDialog();
}

function dialogView() {
  const { title, content, confirm, dismiss = "Cancel", error, wide } = dialog;
  const action = (label, props) =>
    h("button.button", { type: "button", "aria-label": label, ...props }, label);
  return h(
    ".backdrop.dim",
    { key: title },
    h(
      "form.dialog",
      {
        role: "dialog",
        "aria-label": title,
        class: wide && "wide",
        tabindex: -1,
        autofocus: true,
        onsubmit: submitDialog,
      },
      h(
        "header",
        h("h2.clip", title),
        h("button.tool", { type: "button", "aria-label": "Close", onclick: closeDialog }, icon("close")),
      ),
      h(".dialog-body", content(), error && h("p.error", { role: "alert" }, error)),
      confirm &&
        h(
          "footer",
          action(dismiss, { onclick: closeDialog }),
          action(confirm, { type: "submit", class: "primary" }),
        ),
    ),
  );
}

/** Handles a key for the open menu or dialog. Returns whether the key was used. */
export function overlayKey(event) {
  if (event.key === "Escape" && isModal()) return (menu ? closeMenu() : closeDialog(), true);
  if (event.key === "Enter" && event.target.matches("form.dialog")) return (submitDialog(), true);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!menu || !step) return false;
  const items = [...document.querySelectorAll(".menu button:enabled")];
  const index = items.indexOf(document.activeElement);
  items.at(index < 0 ? Math.min(step, 0) : (index + step) % items.length)?.focus();
  return true;
}

/** Call on mouse down. `drop` gets the `data-drop` of the element under the pointer, and the event. */
export function beginDrag(event, label, drop) {
  if (event.button === 0) drag = { label, drop, from: [event.clientX, event.clientY], at: null, over: null };
}

export const isDropTarget = (name) => drag?.over === name;

export function moveDrag({ clientX: x, clientY: y }) {
  if (!drag || (!drag.at && Math.hypot(x - drag.from[0], y - drag.from[1]) < DRAG_THRESHOLD)) return false;
  drag.at = [x, y];
  drag.over = document.elementFromPoint(x, y)?.closest("[data-drop]")?.dataset.drop ?? null;
  return true;
}

/** Returns whether the release ended a drag, in which case it is not a click. */
export function endDrag(event) {
  const moved = moveDrag(event);
  if (moved && drag.over !== null) drag.drop(drag.over, event);
  drag = null;
  return moved;
}

export const overlayViews = () => [
  dialog ? dialogView() : "",
  menu ? menuView() : "",
  drag?.at
    ? h(".ghost.clip", { style: `left:${drag.at[0] + 10}px;top:${drag.at[1] + 10}px` }, drag.label)
    : "",
];
