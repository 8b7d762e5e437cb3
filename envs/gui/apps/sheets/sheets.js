// Sheets: the toolbar, the formula bar, the grid and the tabs.

import { h } from "../shell/dom.js";
import { menuAt, menuBelow, openDialog } from "../shell/overlays.js";
import { formatNumber, newKey, redo, rows, scene, tables, undo } from "../shell/store.js";
import { button, divider, field, input, spacer, tool } from "../shell/widgets.js";
import * as editing from "./editing.js";
import { addressOf, COLUMNS, positionOf, ROW_COUNT } from "./formula.js";
import {
  calculator,
  cellAt,
  deleteRows,
  formatValue,
  edit,
  insertRow,
  reportCells,
  sortRows,
} from "./workbook.js";

const { ui, LAST, activeCell, commit, flip, restyle, select } = editing;
const MAX_SHEETS = 8;
const FILLS = ["Yellow", "Green", "Blue", "Red"];
const [ROW_HEIGHT, HEAD_WIDTH, FIRST_WIDTH, COLUMN_WIDTH] = [25, 44, 200, 106];

const widthOf = (column) => (column ? COLUMN_WIDTH : FIRST_WIDTH);
const leftOf = (column) => HEAD_WIDTH + (column ? FIRST_WIDTH + (column - 1) * COLUMN_WIDTH : 0);
const commitThen = (run) => () => (commit(), run());

let typedAddress = null;

const rowCommands = () => [
  { label: "Sort ascending", glyph: "sortUp", run: commitThen(() => sortRows(ui.sheet, ui.anchor[0], 1)) },
  { label: "Sort descending", glyph: "sortDown", run: commitThen(() => sortRows(ui.sheet, ui.anchor[0], -1)) },
  { label: "Insert row above", glyph: "rowAdd", run: commitThen(() => insertRow(ui.sheet, ui.anchor[1])) },
  {
    label: "Delete row",
    glyph: "rowRemove",
    run: commitThen(() => (deleteRows(ui.sheet, editing.selectedRows()), select(ui.anchor))),
  },
  { label: "Fill down", glyph: "fillDown", run: editing.fillDown },
];

function toolbar() {
  const cell = activeCell();
  const choice = (label, glyph, name, value) =>
    tool(label, glyph, () => restyle({ [name]: cell[name] === value ? null : value }), {
      "aria-pressed": cell[name] === value,
    });
  const fills = [...FILLS, null].map((fill) => ({
    label: fill ?? "No fill",
    checked: fill === (cell.fill ?? null),
    run: () => restyle({ fill }),
  }));
  const command = ({ label, glyph, run }) => button(label, run, { glyph, class: "flat", title: label });
  return h(
    ".toolbar",
    { role: "toolbar" },
    tool("Undo", "undo", commitThen(undo)),
    tool("Redo", "redo", commitThen(redo)),
    divider(),
    tool("Bold", "bold", () => flip("bold"), { "aria-pressed": Boolean(cell.bold) }),
    tool("Italic", "italic", () => flip("italic"), { "aria-pressed": Boolean(cell.italic) }),
    tool("Fill color", "fill", (_, element) => menuBelow(element, fills)),
    divider(),
    choice("Format as currency", "dollar", "format", "currency"),
    choice("Format as percent", "percent", "format", "percent"),
    divider(),
    choice("Align left", "alignLeft", "align", "left"),
    choice("Align center", "alignCenter", "align", "center"),
    choice("Align right", "alignRight", "align", "right"),
    divider(),
    rowCommands().map(command),
  );
}

function formulaBar() {
  const range = [...new Set([addressOf(...ui.anchor), addressOf(...ui.end)])].join(":");
  const goTo = (event) => {
    if (event.key !== "Enter") return;
    const [from, to = from] = event.target.value.trim().split(":").map(positionOf);
    if (from && to) editing.jump(from, to);
    event.target.blur();
  };
  return h(
    ".formula-bar",
    h("input", {
      "aria-label": "Name box",
      value: typedAddress ?? range,
      onclick: (event) => (commit(), event.target.select()),
      oninput: (event) => (typedAddress = event.target.value),
      onkeydown: (event) => (goTo(event), event.key === "Enter" && (typedAddress = null)),
    }),
    h("i", { "aria-hidden": true }, "fx"),
    h("input.spacer", {
      "aria-label": "Formula bar",
      maxlength: 300,
      value: ui.draft ?? activeCell().input,
      onmousedown: editing.beginEditing,
      oninput: (event) => Object.assign(ui, { draft: event.target.value, inPlace: true }),
      onkeydown: editing.onKey,
    }),
  );
}

// One input lies over the active cell and always has the focus, so that typing and pasting need no click.
function editor() {
  const [column, row] = ui.anchor;
  return h("input.cell-editor", {
    "aria-label": `Cell ${addressOf(column, row)}`,
    maxlength: 300,
    class: ui.draft !== null && "typing",
    style: `left:${leftOf(column) - 1}px;top:${(row + 1) * ROW_HEIGHT - 1}px;width:${widthOf(column) + 1}px`,
    value: ui.draft ?? "",
    oninput: (event) => (ui.draft = event.target.value),
    onkeydown: editing.onKey,
    oncopy: editing.onCopy,
    oncut: editing.onCopy,
    onpaste: editing.onPaste,
  });
}

/** The first and last cell that a click on a cell or a header selects. */
function spanOf(element) {
  const { cell, column, row } = element.closest("[data-cell], [data-column], [data-row]")?.dataset ?? {};
  if (cell) return [positionOf(cell), positionOf(cell)];
  if (column) return [positionOf(`${column}1`), positionOf(column + ROW_COUNT)];
  return row
    ? [
        [0, row - 1],
        [LAST[0], row - 1],
      ]
    : null;
}

// A cache of each row's last view, because most redraws change only one or two of the fifty rows.
const drawnRows = [];

function rowView(row, compute, marked, on) {
  const cells = [...COLUMNS].map((_, column) => {
    const address = addressOf(column, row);
    const { input: typed, bold, italic, fill, align, format } = cellAt(ui.sheet, address);
    const { value } = compute(address);
    const look = [
      bold && "bold",
      italic && "italic",
      fill && `fill-${fill}`,
      align ?? (typeof value === "number" && "right"),
    ];
    return [
      address,
      typed && formatValue(value, format),
      [...look, marked.has(address) && "marked"].filter(Boolean),
    ];
  });
  const shown = JSON.stringify([cells, on]);
  if (drawnRows[row]?.shown === shown) return drawnRows[row].view;
  // Empty cells have no role, which keeps 700 of them out of the accessibility tree.
  const cell = ([address, text, classes]) =>
    h(
      "div",
      {
        "data-cell": address,
        class: classes,
        ...(text && { role: "gridcell", "aria-label": `${address}: ${text}` }),
      },
      text,
    );
  const head = h(".head", { "data-row": row + 1, "aria-hidden": true, class: on && "on" }, row + 1);
  drawnRows[row] = { shown, view: h(".line", head, cells.map(cell)) };
  return drawnRows[row].view;
}

function grid(compute, chosen) {
  const marked = new Set(chosen.length > 1 ? chosen : []);
  const [columns, lines] = [0, 1].map((axis) => new Set(chosen.map((address) => positionOf(address)[axis])));
  const onSpan = (run) => (event) => spanOf(event.target) && run(event, ...spanOf(event.target));
  return h(
    ".grid.scroll",
    {
      role: "grid",
      key: ui.sheet,
      "aria-label": tables.sheets[ui.sheet].name,
      style: `--columns:${HEAD_WIDTH}px ${FIRST_WIDTH}px repeat(${LAST[0]}, ${COLUMN_WIDTH}px);--row:${ROW_HEIGHT}px`,
      onmousedown: onSpan(editing.press),
      onmousemove: onSpan((_, __, to) => editing.dragTo(to)),
      ondblclick: (event) => event.target.dataset.cell && editing.beginEditing(),
      oncontextmenu: (event) =>
        menuAt(event, [
          ...rowCommands(),
          { label: "Clear contents", glyph: "close", run: () => restyle({ input: "" }) },
        ]),
    },
    h(
      ".line.letters",
      { "aria-hidden": true },
      h(".head"),
      [...COLUMNS].map((letter, column) =>
        h(".head", { "data-column": letter, class: columns.has(column) && "on" }, letter),
      ),
    ),
    Array.from({ length: ROW_COUNT }, (_, row) => rowView(row, compute, marked, lines.has(row))),
    editor(),
  );
}

const show = (sheet) => sheet !== ui.sheet && (select([0, 0]), (ui.sheet = sheet));
const nameTaken = (name, except) =>
  rows("sheets").some((sheet) => sheet.id !== except && sheet.name.toLowerCase() === name.toLowerCase());

function renameSheet(id) {
  const model = { name: tables.sheets[id].name };
  const submit = () => {
    const name = model.name.trim();
    if (!name || nameTaken(name, id)) return "Enter a name that no other sheet has.";
    edit(() => (tables.sheets[id].name = name));
  };
  const content = () =>
    field("Name", input("Name", model, "name", { maxlength: 40, autofocus: (box) => box.select() }));
  openDialog({ title: "Rename sheet", confirm: "Rename", content, submit });
}

function addSheet() {
  const id = newKey();
  let number = rows("sheets").length + 1;
  while (nameTaken(`Sheet${number}`)) number++;
  show(id);
  edit(() => (tables.sheets[id] = { name: `Sheet${number}` }));
}

function tabs(compute, chosen) {
  const commands = (id) => [
    { label: "Rename", glyph: "edit", run: () => renameSheet(id) },
    {
      label: "Delete sheet",
      glyph: "trash",
      disabled: rows("sheets").length < 2,
      run: commitThen(() => edit(() => delete tables.sheets[id])),
    },
  ];
  const tab = ({ id, name }) =>
    h(
      "button.clip",
      {
        role: "tab",
        "data-id": id,
        "aria-selected": id === ui.sheet,
        onclick: () => show(id),
        ondblclick: () => renameSheet(id),
        oncontextmenu: (event) => menuAt(event, commands(id)),
      },
      name,
    );
  const numbers = chosen
    .map((address) => compute(address).value)
    .filter((value) => typeof value === "number");
  const sum = numbers.reduce((a, b) => a + b, 0);
  return h(
    ".status-bar.tabs",
    tool("Add sheet", "plus", addSheet, { disabled: rows("sheets").length >= MAX_SHEETS }),
    h(".row", { role: "tablist" }, rows("sheets").map(tab)),
    spacer(),
    numbers.length > 1 &&
      [
        `Sum: ${formatNumber(sum, 2)}`,
        `Average: ${formatNumber(sum / numbers.length, 2)}`,
        `Count: ${numbers.length}`,
      ].map((text) => h("span", text)),
  );
}

export const sheets = {
  name: "Sheets",
  glyph: "table",
  hue: 150,
  title: () => `${scene.workbook} – Sheets`,
  start: () => (ui.sheet = scene.sheet),
  report: () => ({ cells: reportCells() }),
  afterDraw() {
    const box = document.querySelector(".cell-editor");
    if (!document.activeElement.matches("input")) box.focus({ preventScroll: true });
    if (document.activeElement === box) typedAddress = null;
    if (ui.reveal) box.scrollIntoView({ block: "nearest", inline: "nearest" });
    ui.reveal = false;
  },
  view() {
    if (!(ui.sheet in tables.sheets)) ui.sheet = rows("sheets")[0].id;
    const [compute, chosen] = [calculator(ui.sheet), editing.listSelected()];
    return h(
      ".app.sheets",
      h(".pane", toolbar(), formulaBar(), grid(compute, chosen), tabs(compute, chosen)),
    );
  },
};
