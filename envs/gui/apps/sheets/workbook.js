// The workbook: cells keyed `sheet!A1`, their values, and the edits that move many of them at once.

import { change, compare, formatNumber, money, tables } from "../shell/store.js";
import {
  addressOf,
  CellError,
  COLUMNS,
  evaluate,
  positionOf,
  rewrite,
  ROW_COUNT,
  shiftFormula,
} from "./formula.js";

const NUMBER = /^-?\$?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?$/;
const FORMATS = { currency: money, percent: (value) => `${formatNumber(value * 100, 1)}%` };
const TEST_VALUES = [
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

/** The text that a cell stores: `$1,200.50` and `1200.5` become the same number. */
export function normalise(text) {
  const typed = text.trim().slice(0, 300);
  return NUMBER.test(typed) && typed.length < 16 ? String(Number(typed.replace(/[$,]/g, ""))) : typed;
}

/**
 * A reader of one sheet that computes each cell once: address to `{value, reads, failed}`.
 * With `testValue(column, row)`, every typed number is replaced by what that returns.
 */
export function calculator(sheet, testValue) {
  const known = new Map();
  function compute(address) {
    const { input } = cellAt(sheet, address);
    if (/^-?\d+(\.\d+)?$/.test(input)) return { value: testValue?.(...positionOf(address)) ?? Number(input) };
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

export const formatValue = (value, format) =>
  typeof value === "number" && format ? FORMATS[format](value) : String(value);

const cellsOf = (sheet) =>
  Object.entries(tables.cells)
    .filter(([key]) => key.startsWith(`${sheet}!`))
    .map(([key, cell]) => ({ key, cell, position: positionOf(key.split("!")[1]) }));

/** Sends each row to `destination(row)`, or nowhere if that is null, rewriting inputs with `rewriteInput`. */
function moveRows(sheet, destination, rewriteInput) {
  const old = cellsOf(sheet);
  edit(() => {
    for (const { key } of old) delete tables.cells[key];
    for (const {
      cell,
      position: [column, row],
    } of old) {
      const to = destination(row);
      if (to !== null && to < ROW_COUNT)
        put(sheet, addressOf(column, to), { ...cell, input: rewriteInput(cell.input, to - row) });
    }
  });
}

export function insertRow(sheet, at) {
  const pushDown = (row) => (row >= at ? row + 1 : row);
  moveRows(sheet, pushDown, (input) => rewrite(input, (column, row) => [column, pushDown(row)]));
}

export function deleteRows(sheet, toDelete) {
  const pullUp = (row) => row - toDelete.filter((other) => other < row).length;
  const rewriteInput = (input) =>
    rewrite(input, (column, row, _, endsRange) => {
      if (!toDelete.includes(row)) return [column, pullUp(row)];
      return [column, input.includes(":") ? pullUp(row) - endsRange : -1]; // a range shrinks; a lone reference breaks
    });
  moveRows(sheet, (row) => (toDelete.includes(row) ? null : pullUp(row)), rewriteInput);
}

/** Sorts whole rows, from under the header down to the first empty row. */
export function sortRows(sheet, column, direction) {
  const compute = calculator(sheet);
  const isFilled = (row) => [...COLUMNS].some((_, index) => cellAt(sheet, addressOf(index, row)).input);
  const order = [];
  for (let row = 1; row < ROW_COUNT && isFilled(row); row++) order.push(row);
  const key = (row) => compute(addressOf(column, row)).value;
  const rank = (value) => (value === "" ? 2 : typeof value === "number" ? 0 : 1);
  const foldCase = (value) => value.toLowerCase?.() ?? value;
  order.sort((a, b) => rank(key(a)) - rank(key(b)) || direction * compare(foldCase(key(a)), foldCase(key(b))));
  moveRows(
    sheet,
    (row) => (order.includes(row) ? order.indexOf(row) + 1 : row),
    (input, by) => shiftFormula(input, 0, by),
  );
}

/**
 * The cells as the grader reads them. An empty cell is left out unless it has a fill, the only formatting that
 * shows on it. `=2+3` is the same as `5`, but a formula that holds quoted text is given as it was typed.
 * A formula that reads other cells also reports its results, with the sheet's numbers and with each of
 * `TEST_VALUES`. That tells a formula that computes the answer from one that only mentions the right cells.
 */
export function reportCells() {
  const cells = {};
  for (const sheet of Object.keys(tables.sheets)) {
    const readers = [null, ...TEST_VALUES].map((testValue) => calculator(sheet, testValue));
    for (const { key, cell, position } of cellsOf(sheet).filter(({ cell }) => cell.input || cell.fill)) {
      const outcomes = readers.map((compute) => compute(addressOf(...position)));
      const results = outcomes.map(({ value }) => String(value));
      const input = cell.input.includes('"') ? cell.input : results[0];
      cells[key] = outcomes[0].reads ? { ...cell, results } : { ...cell, input };
    }
  }
  return cells;
}
