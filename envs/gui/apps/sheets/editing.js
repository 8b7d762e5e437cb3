// The selection and the cell editor: what the keys, the pointer and the clipboard do in the grid.

import { redo, undo } from "../shell/store.js";
import { addressesBetween, addressOf, COLUMNS, positionOf, ROW_COUNT, shiftFormula } from "./formula.js";
import { calculator, cellAt, edit, normalise, put } from "./workbook.js";

export const LAST = [COLUMNS.length - 1, ROW_COUNT - 1];

// `draft` is the text being typed, or null. `others` are the cells kept selected by Ctrl-clicks.
export const ui = {
  sheet: null,
  anchor: [0, 0],
  end: [0, 0],
  others: [],
  draft: null,
  inPlace: false,
  tabbedFrom: null,
  reveal: false,
};

let copied = null;

export const activeAddress = () => addressOf(...ui.anchor);
export const activeCell = () => cellAt(ui.sheet, activeAddress());
export const listSelected = () => [...new Set([...ui.others, ...addressesBetween(ui.anchor, ui.end)])];
export const selectedRows = () => [...new Set(listSelected().map((address) => positionOf(address)[1]))];
export const restyle = (fields) => (
  commit(),
  edit(() => listSelected().forEach((address) => put(ui.sheet, address, fields)))
);
export const flip = (name) => restyle({ [name]: !activeCell()[name] });
export const beginEditing = () => Object.assign(ui, { draft: ui.draft ?? activeCell().input, inPlace: true });

export function commit() {
  if (ui.draft === null) return;
  const input = normalise(ui.draft);
  if (input !== activeCell().input) edit(() => put(ui.sheet, activeAddress(), { input }));
  Object.assign(ui, { draft: null, inPlace: false });
}

export function select(anchor, end = anchor, others = []) {
  commit();
  Object.assign(ui, { anchor, end, others, tabbedFrom: null });
}

const clamp = (position) => position.map((value, axis) => Math.max(0, Math.min(LAST[axis], value)));
const moveBy = ([column, row], [right, down]) => clamp([column + right, row + down]);
const corner = (pick) => [0, 1].map((axis) => pick(ui.anchor[axis], ui.end[axis]));

export function jump(position, end) {
  select(clamp(position), end);
  ui.reveal = true;
}

function tab(right) {
  const from = ui.tabbedFrom ?? ui.anchor[0];
  jump(moveBy(ui.anchor, [right, 0]));
  ui.tabbedFrom = from;
}

export function fillDown() {
  commit();
  const top = corner(Math.min)[1];
  const source = top === corner(Math.max)[1] ? Math.max(0, top - 1) : top;
  edit(() => {
    for (const address of addressesBetween(ui.anchor, ui.end)) {
      const [column, row] = positionOf(address);
      const cell = cellAt(ui.sheet, addressOf(column, source));
      put(ui.sheet, address, { ...cell, input: shiftFormula(cell.input, 0, row - source) });
    }
  });
}

const DIRECTIONS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const arrows = (prefix, run) =>
  Object.fromEntries(Object.entries(DIRECTIONS).map(([key, by]) => [prefix + key, () => run(by)]));

const ALWAYS = {
  Enter: () => jump([ui.tabbedFrom ?? ui.anchor[0], ui.anchor[1] + 1]),
  "Shift+Enter": () => jump(moveBy(ui.anchor, [0, -1])),
  Tab: () => tab(1),
  "Shift+Tab": () => tab(-1),
  Escape: () => Object.assign(ui, { draft: null, inPlace: false }),
};
const WHILE_TYPING = { ...ALWAYS, ...arrows("", (by) => jump(moveBy(ui.anchor, by))) };
const WHEN_IDLE = {
  ...WHILE_TYPING,
  ...arrows("Shift+", (by) => (ui.end = moveBy(ui.end, by))),
  Backspace: () => restyle({ input: "" }),
  Delete: () => restyle({ input: "" }),
  F2: beginEditing,
  Home: () => jump([0, ui.anchor[1]]),
  "Ctrl+Home": () => jump([0, 0]),
  "Ctrl+a": () => select([0, 0], LAST),
  "Ctrl+b": () => flip("bold"),
  "Ctrl+d": fillDown,
  "Ctrl+i": () => flip("italic"),
  "Ctrl+y": redo,
  "Ctrl+Shift+z": redo,
  "Ctrl+z": undo,
};

export function onKey(event) {
  const run = (ui.draft === null ? WHEN_IDLE : ui.inPlace ? ALWAYS : WHILE_TYPING)[event.chord];
  if (!run) return;
  event.preventDefault();
  run();
  document.querySelector(".cell-editor").focus({ preventScroll: true });
}

let pointing = null;

/** A press on the cells `from` to `to`. In the middle of a formula it writes their address instead. */
export function press(event, from, to = from) {
  event.preventDefault(); // the editor keeps the focus
  pointing = ui.draft?.startsWith("=") && /[=(,:+\-*/]$/.test(ui.draft) ? { stem: ui.draft, from } : null;
  if (pointing) return dragTo(to);
  document.querySelector(".cell-editor").focus({ preventScroll: true });
  if (event.button !== 0 && listSelected().includes(addressOf(...from))) return commit();
  if (event.shiftKey) select(ui.anchor, to);
  else select(from, to, event.ctrlKey || event.metaKey ? listSelected() : []);
}

export function dragTo(to) {
  if (!pointing || ui.draft === null) return void (ui.end = to);
  ui.draft = pointing.stem + [...new Set([addressOf(...pointing.from), addressOf(...to)])].join(":");
}

export function onCopy(event) {
  if (ui.draft !== null) return;
  event.preventDefault();
  const [from, to] = [corner(Math.min), corner(Math.max)];
  const lines = [];
  for (let row = from[1]; row <= to[1]; row++) lines.push(addressesBetween([from[0], row], [to[0], row]));
  const compute = calculator(ui.sheet);
  const text = lines.map((line) => line.map((address) => compute(address).value).join("\t")).join("\n");
  copied = {
    text,
    from,
    inputs: lines.map((line) => line.map((address) => cellAt(ui.sheet, address).input)),
  };
  event.clipboardData.setData("text/plain", text);
  if (event.type === "cut") restyle({ input: "" });
}

export function onPaste(event) {
  if (ui.draft !== null) return;
  event.preventDefault();
  const text = event.clipboardData.getData("text/plain");
  const own = copied?.text === text;
  const block = own
    ? copied.inputs
    : text
        .replace(/\r?\n$/, "")
        .split(/\r?\n/)
        .map((line) => line.split("\t"));
  const start = corner(Math.min);
  const single = block.length === 1 && block[0].length === 1;
  const width = Math.max(...block.slice(0, ROW_COUNT).map((line) => line.length));
  const targets = single ? listSelected() : addressesBetween(start, moveBy(start, [width - 1, block.length - 1]));
  edit(() => {
    for (const address of targets) {
      const [column, row] = positionOf(address);
      const [right, down] = single ? [0, 0] : [column - start[0], row - start[1]];
      const input = normalise(block[down][right] ?? "");
      put(ui.sheet, address, {
        input: own ? shiftFormula(input, column - right - copied.from[0], row - down - copied.from[1]) : input,
      });
    }
  });
}
