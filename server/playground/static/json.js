// JSON whose numbers stay as they were written: Python tells 1.0 from 1, and counts beyond 2^53.

/** A number that JavaScript would write differently is kept as raw JSON, in browsers that can. */
export const exactJson = (text) =>
  JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value,
  );

/** What a visitor typed: JSON where it is JSON, and otherwise the text itself. */
export function jsonOrText(text) {
  try {
    return exactJson(text);
  } catch {
    return text;
  }
}

/** A value in words: text as it is, and anything else as JSON. */
export const written = (value) => (typeof value === "string" ? value : JSON.stringify(value));
