// Formulas: parsed and computed here, never handed to the JavaScript engine.

export const COLUMNS = "ABCDEFGHIJKLMNOP";
export const ROW_COUNT = 50;

const REFERENCE = /"[^"]*"|(?<![A-Z])(\$?)([A-Z])(\$?)(\d+)/gi;
const TOKEN = /"[^"]*"|\$?[A-Z]\$?\d+|[A-Z]+|\d*\.?\d+|\S/gi;

export const addressOf = (column, row) => `${COLUMNS[column]}${row + 1}`;

/** `[column, row]` from zero, or null for anything that is not a cell of the grid. */
export function positionOf(address) {
  const [, letter, digits] = /^\$?([A-Z])\$?(\d+)$/.exec(address.toUpperCase()) ?? [];
  const column = COLUMNS.indexOf(letter);
  return column >= 0 && digits >= 1 && digits <= ROW_COUNT ? [column, digits - 1] : null;
}

export function addressesBetween([c1, r1], [c2, r2]) {
  const found = [];
  for (let row = Math.min(r1, r2); row <= Math.max(r1, r2); row++) {
    for (let column = Math.min(c1, c2); column <= Math.max(c1, c2); column++)
      found.push(addressOf(column, row));
  }
  return found;
}

/** The formula after it is copied to a cell that is `columns` and `rows` away. */
export const shiftFormula = (input, columns, rows) =>
  rewrite(input, (column, row, fixed) => [fixed[0] ? column : column + columns, fixed[1] ? row : row + rows]);

/** The formula with each reference put through `place(column, row, fixed, endsRange)`. */
export function rewrite(input, place) {
  if (!input.startsWith("=")) return input;
  return input.replace(REFERENCE, (whole, columnSign, letter, rowSign, digits, offset) => {
    if (!letter || !positionOf(letter + digits)) return whole;
    const [column, row] = place(
      ...positionOf(letter + digits),
      [columnSign, rowSign],
      input[offset - 1] === ":",
    );
    return COLUMNS[column] && row >= 0 ? `${columnSign}${COLUMNS[column]}${rowSign}${row + 1}` : "#REF!";
  });
}

export class CellError extends Error {}

function fail(code) {
  throw new CellError(code);
}

const numbers = (values) => values.flat().filter((value) => typeof value === "number");
const sum = (values) => numbers(values).reduce((a, b) => a + b, 0);
const numeric = (value) => (typeof value === "number" ? value : value === "" ? 0 : fail("#VALUE!"));
const divide = (a, b) => (b === 0 ? fail("#DIV/0!") : a / b);
const same = (a, b) => String(a).toLowerCase() === String(b).toLowerCase();

const OPERATORS = [
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": divide },
  { "^": (a, b) => a ** b },
];
const FUNCTIONS = {
  ABS: ([value]) => Math.abs(numeric(value)),
  AVERAGE: (values) => divide(sum(values), numbers(values).length),
  COUNT: (values) => numbers(values).length,
  COUNTIF: ([range, wanted]) => [range].flat().filter((value) => same(value, wanted)).length,
  MAX: (values) => Math.max(...numbers(values)),
  MIN: (values) => Math.min(...numbers(values)),
  PRODUCT: (values) => numbers(values).reduce((a, b) => a * b, 1),
  ROUND: ([value, digits = 0]) => Math.round(numeric(value) * 10 ** numeric(digits)) / 10 ** numeric(digits),
  SUM: sum,
  SUMIF: ([range, wanted, values = range]) =>
    sum([values].flat().filter((_, index) => same(range[index], wanted))),
};

/** The value of a formula, given `read(address)`. Throws a CellError that holds the code to show. */
export function evaluate(formula, read) {
  const tokens = formula.slice(1).match(TOKEN) ?? [];
  const take = (token) => tokens[0] === token && tokens.shift();
  // As in other spreadsheets, brackets left open at the end close themselves.
  const close = (value) => (take(")") || !tokens.length ? value : fail("#ERROR!"));

  function expression(level = 0) {
    if (level === OPERATORS.length) return operand();
    let value = expression(level + 1);
    while (Object.hasOwn(OPERATORS[level], tokens[0])) {
      value = OPERATORS[level][tokens.shift()](numeric(value), numeric(expression(level + 1)));
    }
    return value;
  }

  function operand() {
    if (take("-")) return -numeric(operand());
    if (take("+")) return operand();
    if (take("(")) return close(expression());
    const token = tokens.shift() ?? fail("#ERROR!");
    if (/^".*"$/.test(token)) return token.slice(1, -1);
    if (/^\d*\.?\d+$/.test(token)) return take("%") ? token / 100 : Number(token);
    if (take("(")) return call(FUNCTIONS[token.toUpperCase()] ?? fail("#NAME?"));
    const from = positionOf(token) ?? fail(/^[A-Z]+$/i.test(token) ? "#NAME?" : "#REF!");
    if (!take(":")) return read(addressOf(...from));
    return addressesBetween(from, positionOf(tokens.shift() ?? "") ?? fail("#REF!")).map(read);
  }

  function call(compute) {
    const values = [expression()];
    while (take(",") || take(";")) values.push(expression());
    return close(compute(values));
  }

  const value = expression();
  if (tokens.length) fail("#ERROR!");
  if (Array.isArray(value)) fail("#VALUE!");
  if (typeof value !== "number") return value;
  return Number.isFinite(value) ? Number(value.toPrecision(12)) : fail("#NUM!");
}
