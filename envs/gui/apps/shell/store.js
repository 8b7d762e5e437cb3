// The records of every application, their undo history, and the formatting of dates and amounts.

export const scene = {};
export const tables = {};
export const notice = { text: "", undoable: false };
// By application, the keys of the messages that were opened and of the cards that were taken to another column.
// Undo leaves them. They tell the grader a side effect of ordinary work from a change made for its own sake.
export const handled = { mail: new Set(), board: new Set() };

const MAX_UNDO_STEPS = 100;
const histories = {};
let serial = 0;

export const rows = (table) => Object.entries(tables[table]).map(([id, record]) => ({ ...record, id }));
export const newKey = () => `new${++serial}`;
export const system = () => tables.settings.system;
export const showNotice = (text, undoable = false) => Object.assign(notice, { text, undoable });

/** Makes a change to the named tables that the application in front can undo. */
export function change(names, apply, message = "") {
  const history = (histories[scene.app] ??= { undo: [], redo: [] });
  history.undo = [...history.undo, copyOf(names)].slice(-MAX_UNDO_STEPS);
  history.redo = [];
  apply();
  showNotice(message, true);
}

/** Call after a change that cannot be undone, such as sending a message. */
export const forgetHistory = (app = scene.app) => delete histories[app];
export const undo = () => stepHistory("undo", "redo");
export const redo = () => stepHistory("redo", "undo");

const copyOf = (names) => Object.fromEntries(names.map((name) => [name, structuredClone(tables[name])]));

function stepHistory(from, to) {
  const saved = histories[scene.app]?.[from].pop();
  if (!saved) return;
  histories[scene.app][to].push(copyOf(Object.keys(saved)));
  Object.assign(tables, saved);
  showNotice("");
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const shortDate = (iso) => `${MONTHS[iso.slice(5, 7) - 1]} ${Number(iso.slice(8, 10))}`;
export const longDate = (iso) => `${shortDate(iso)}, ${iso.slice(0, 4)}`;

export function clockTime(iso) {
  const hour = Number(iso.slice(11, 13));
  if (system().clock24) return iso.slice(11, 16);
  return `${hour % 12 || 12}:${iso.slice(14, 16)} ${hour < 12 ? "AM" : "PM"}`;
}

export const formatNumber = (number, digits) =>
  number.toFixed(digits).replace(/\B(?=(\d{3})+(\.|$))(?<!\..*)/g, ",");
export const money = (amount) => `${amount < 0 ? "-" : ""}$${formatNumber(Math.abs(amount), 2)}`;
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

export function matches(query, ...texts) {
  const haystack = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

/** The selection after a click on `id`, as in any list: Ctrl toggles and Shift extends. */
export function reselect(selected, id, order, event) {
  if (event.ctrlKey || event.metaKey) return toggleItem(selected, id);
  if (!event.shiftKey || !order.includes(selected[0])) return [id];
  const [from, to] = [order.indexOf(selected[0]), order.indexOf(id)];
  return from <= to ? order.slice(from, to + 1) : order.slice(to, from + 1).reverse();
}

export const toggleItem = (list, item) =>
  list.includes(item) ? list.filter((x) => x !== item) : [...list, item];
