// Read and write JSON without changing its numbers: Python distinguishes 1.0 from 1, and has integers above 2^53.

/** A number that JavaScript would write differently is kept as raw JSON, in browsers that support that. */
export const parseExactJson = (text) =>
  JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value,
  );

/** Parse what a visitor typed as JSON, or return the text itself if it isn't JSON. */
export function jsonOrText(text) {
  try {
    return parseExactJson(text);
  } catch {
    return text;
  }
}

/** Format a value for display: a string as it is, and anything else as JSON. */
export const written = (value) => (typeof value === "string" ? value : JSON.stringify(value));
