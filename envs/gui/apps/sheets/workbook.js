// The workbook: cells keyed `sheet!A1`, their values, and the edits that move many of them at once.

import { change, compare, grouped, money, tables } from "../shell/store.js";
import {
  addressOf,
  CellError,
  COLUMNS,
  evaluate,
  positionOf,
  rewrite,
  ROW_COUNT,
  shifted,
} from "./formula.js";

const NUMBER = /^-?\$?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?$/;
const FORMATS = { currency: money, percent: (value) => `${grouped(value * 100, 1)}%` };
const STAND_INS = [
  (column, row) => (column + 1) * (row + 1) ** 2,
  (column, row) => (20 - column) * (60 - row),
];

export const cellAt = (sheet, address) => tables.cells[`${sheet}!${address}`] ?? { input: "" };
export const edit = (apply) => change(["cells", "sheets"], apply);

/** Merges fields into a cell. A false or null field is dropped, and so is a cell with nothing left. */
export function put(sheet, address, fields) {
  const { input, ...look } = { ...cellAt(sheet, address), ...fields };
  const kept = Object.entries(look).filter(([, value]) => value);
  if (input || kept.length) tables.cells[`${sheet}!${address}`] = { input, ...Object.fromEntries(kept) };
  else delete tables.cells[`${sheet}!${address}`];
}

/** What a cell keeps of typed text: `$1,200.50` and `1200.5` are one number. */
export function normalised(text) {
  const typed = text.trim().slice(0, 300);
  return NUMBER.test(typed) && typed.length < 16 ? String(Number(typed.replace(/[$,]/g, ""))) : typed;
}

/**
 * A reader of one sheet that computes each cell once: address to `{value, reads, failed}`.
 * With `standIn(column, row)`, every typed number reads as what that returns.
 */
export function calculator(sheet, standIn) {
  const known = new Map();
  function compute(address) {
    const { input } = cellAt(sheet, address);
    if (/^-?\d+(\.\d+)?$/.test(input)) return { value: standIn?.(...positionOf(address)) ?? Number(input) };
    if (!input.startsWith("=")) return { value: input };
    if (known.has(address)) return known.get(address);
    known.set(address, { value: "#CIRCULAR!", failed: true });
    let reads = false;
    const read = (other) => {
      const { value, failed } = compute(other);
      reads = true;
      if (failed) throw new CellError(value);
      return value;
    };
    try {
      known.set(address, { value: evaluate(input, read), reads });
    } catch (error) {
      known.set(address, {
        value: error instanceof CellError ? error.message : "#ERROR!",
        reads,
        failed: true,
      });
    }
    return known.get(address);
  }
  return compute;
}

export const displayed = (value, format) =>
  typeof value === "number" && format ? FORMATS[format](value) : String(value);

const cellsOf = (sheet) =>
  Object.entries(tables.cells)
    .filter(([key]) => key.startsWith(`${sheet}!`))
    .map(([key, cell]) => ({ key, cell, position: positionOf(key.split("!")[1]) }));

/** Sends each row to `destination(row)`, or nowhere if that is null, rewriting inputs with `reword`. */
function moveRows(sheet, destination, reword) {
  const old = cellsOf(sheet);
  edit(() => {
    for (const { key } of old) delete tables.cells[key];
    for (const {
      cell,
      position: [column, row],
    } of old) {
      const to = destination(row);
      if (to !== null && to < ROW_COUNT)
        put(sheet, addressOf(column, to), { ...cell, input: reword(cell.input, to - row) });
    }
  });
}

export function insertRow(sheet, at) {
  const pushed = (row) => (row >= at ? row + 1 : row);
  moveRows(sheet, pushed, (input) => rewrite(input, (column, row) => [column, pushed(row)]));
}

export function deleteRows(sheet, doomed) {
  const pulled = (row) => row - doomed.filter((other) => other < row).length;
  const reword = (input) =>
    rewrite(input, (column, row, _, endsRange) => {
      if (!doomed.includes(row)) return [column, pulled(row)];
      return [column, input.includes(":") ? pulled(row) - endsRange : -1]; // a range shrinks; a lone reference breaks
    });
  moveRows(sheet, (row) => (doomed.includes(row) ? null : pulled(row)), reword);
}

/** Sorts whole rows, from under the header down to the first empty row. */
export function sortRows(sheet, column, direction) {
  const compute = calculator(sheet);
  const filled = (row) => [...COLUMNS].some((_, index) => cellAt(sheet, addressOf(index, row)).input);
  const order = [];
  for (let row = 1; row < ROW_COUNT && filled(row); row++) order.push(row);
  const key = (row) => compute(addressOf(column, row)).value;
  const rank = (value) => (value === "" ? 2 : typeof value === "number" ? 0 : 1);
  const folded = (value) => value.toLowerCase?.() ?? value;
  order.sort((a, b) => rank(key(a)) - rank(key(b)) || direction * compare(folded(key(a)), folded(key(b))));
  moveRows(
    sheet,
    (row) => (order.includes(row) ? order.indexOf(row) + 1 : row),
    (input, by) => shifted(input, 0, by),
  );
}

/**
 * The cells as the check reads them. The look of an empty cell is left out, and `=2+3` is the same as `5`.
 * A formula that reads other cells adds its results: as the sheet is, and with each of `STAND_INS` for its
 * numbers, which tells a formula that computes from one that only names its cells.
 */
export function reportCells() {
  const cells = {};
  for (const sheet of Object.keys(tables.sheets)) {
    const readers = [null, ...STAND_INS].map((standIn) => calculator(sheet, standIn));
    for (const { key, cell, position } of cellsOf(sheet).filter(({ cell }) => cell.input)) {
      const outcomes = readers.map((compute) => compute(addressOf(...position)));
      const results = outcomes.map(({ value }) => String(value));
      cells[key] = outcomes[0].reads ? { ...cell, results } : { ...cell, input: results[0] };
    }
  }
  return cells;
}
