// The desktop: its bar, dock and window, the event loop, and the calls that the environment makes.

import { board } from "../board/board.js";
import { files } from "../files/files.js";
import { mail } from "../mail/mail.js";
import { ACCENTS, settings } from "../settings/settings.js";
import { sheets } from "../sheets/sheets.js";
import { shop } from "../shop/shop.js";
import { dispatch, h, patch } from "./dom.js";
import { icon } from "./icons.js";
import { endDrag, hasDialog, isModal, moveDrag, overlayKey, overlayViews } from "./overlays.js";
import { clockTime, handled, notice, redo, showNotice, scene, shortDate, system, tables, undo } from "./store.js";
import { button, spacer, tool } from "./widgets.js";

// An application is `{name, glyph, hue, title(), view(), start?(), keys?, afterDraw?(), report?()}`.
const APPS = { mail, sheets, files, shop, board, settings };
const HILLS = [
  "M0 38Q22 14 48 34T100 22V100H0z",
  "M0 62Q30 36 56 56T100 46V100H0z",
  "M0 80Q26 64 52 78T100 70V100H0z",
];

const topBar = () =>
  h(
    "header.top-bar",
    h("b", APPS[scene.app]?.name ?? "Desktop"),
    spacer(),
    system().bluetooth && icon("bluetooth"),
    system().wifi && icon("wifi"),
    icon("sound"),
    icon("battery"),
    h("time", `${scene.weekday} ${shortDate(scene.now)}  ${clockTime(scene.now)}`),
  );

const launcher = (id) =>
  h(
    "button",
    { "aria-label": APPS[id].name, "aria-current": id === scene.app, onclick: () => (scene.app = id) },
    h("span.tile", { style: `--hue:${APPS[id].hue}` }, icon(APPS[id].glyph)),
    APPS[id].name,
  );

const windowOf = (app) =>
  h(
    "main.window",
    { key: scene.app, "aria-label": app.name, class: scene.maximised && "maximised" },
    h(
      ".title-bar",
      h("span.clip", app.title()),
      h(
        ".window-controls",
        tool("Minimize window", "minus", () => (scene.app = null)),
        tool("Maximize window", "maximise", () => (scene.maximised = !scene.maximised)),
        tool("Close window", "close", () => (scene.app = null)),
      ),
      notice.text &&
        h(".toast", { role: "status" }, h("span.clip", notice.text), notice.undoable && button("Undo", undo)),
    ),
    app.view(),
  );

function draw() {
  const { theme, accent } = system();
  const app = APPS[scene.app];
  const look = `${theme.toLowerCase()} frame-${scene.frame} dock-${scene.dock}`;
  if (document.body.className !== look) document.body.className = look;
  document.body.style.setProperty("--accent-hue", ACCENTS[accent]);
  patch(document.body, [
    h(
      ".desktop",
      { inert: hasDialog() },
      h(
        "svg.wallpaper",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
        HILLS.map((d) => h("path", { d })),
      ),
      topBar(),
      h("nav.dock", { "aria-label": "Applications" }, scene.launchers.map(launcher)),
      app && windowOf(app),
    ),
    ...overlayViews(),
  ]);
  if (!isModal()) app?.afterDraw?.();
}

/** A key combination's name, such as `Ctrl+Shift+z` or `Delete`. */
function chordOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key.length === 1 ? key.toLowerCase() : key;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${name}`;
}

function onKey(event) {
  const typing = event.target.matches("input, textarea");
  if (typing && event.key.length === 1 && !event.ctrlKey && !event.metaKey) return false; // `input` follows
  event.chord = chordOf(event);
  if (overlayKey(event)) return (event.preventDefault(), true);
  if (dispatch(event)) return true;
  const pressesButton = event.key === "Enter" && event.target.matches("button:focus-visible");
  if (isModal() || pressesButton || typing) return false;
  const run = { "Ctrl+z": undo, "Ctrl+y": redo, "Ctrl+Shift+z": redo, ...APPS[scene.app]?.keys }[event.chord];
  if (!run) return false;
  event.preventDefault();
  run();
  return true;
}

let dragged = false;

// Each listener returns whether anything may have changed, so that moving the pointer causes no redraw.
const LISTENERS = {
  // Even a click on empty space moves the focus, which an application may want to restore.
  click: (event) => !(dragged && event.detail) && (dispatch(event), true),
  contextmenu: (event) => (event.preventDefault(), dispatch(event)),
  copy: dispatch,
  cut: dispatch,
  dblclick: dispatch,
  input: dispatch,
  keydown: onKey,
  mousedown(event) {
    const dismissed = notice.text && !event.target.closest(".toast") && showNotice("");
    return dispatch(event) || dismissed;
  },
  mousemove: (event) => event.buttons === 1 && (moveDrag(event) || dispatch(event)),
  mouseup: (event) => (dragged = endDrag(event)),
  paste: dispatch,
  submit: (event) => (event.preventDefault(), dispatch(event)),
};

window.desktop = {
  start(data) {
    Object.assign(scene, data.scene);
    Object.assign(tables, data.tables);
    const { wallpaper, radius, padding, textSize } = scene;
    document.body.style = `--wall:${wallpaper};--radius:${radius}px;--pad:${padding}px;--size:${textSize}px`;
    for (const app of Object.values(APPS)) app.start?.();
    for (const [type, listen] of Object.entries(LISTENERS)) {
      document.addEventListener(type, (event) => listen(event) && draw());
    }
    draw();
  },
  state: () => Object.assign({}, tables, ...Object.values(APPS).map((app) => app.report?.())),
  handled: () => ({ mail: [...handled.mail], board: [...handled.board] }),
};
