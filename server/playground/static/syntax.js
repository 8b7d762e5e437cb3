// Colour code a line at a time. A grammar is a pattern whose named groups are the classes to give.

import { h } from "./dom.js";

const MAX_COLOURED_LINE = 2000;

export const grammar = (kinds) =>
  new RegExp(
    Object.entries(kinds)
      .map(([kind, pattern]) => `(?<${kind}>${pattern.source})`)
      .join("|"),
    "g",
  );

export const PYTHON = grammar({
  comment: /#.*/,
  string: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/,
  keyword: /\b(?:import|from|with|as|for|in|if|else|lambda|not|and|or|def|return|True|False|None|true|false|null)\b/,
  number: /\b\d[\d._]*\b/,
  name: /\b\w+(?=\()/,
});

export const RUST = grammar({
  comment: /\/\/.*/,
  string: /b?"(?:\\.|[^"\\])*"|b?'(?:\\.|[^'\\])'/,
  keyword:
    /\b(?:as|break|const|continue|dyn|else|enum|false|fn|for|if|impl|in|let|loop|match|mod|move|mut|pub|ref|return|self|static|struct|trait|true|type|unsafe|use|where|while)\b/,
  type: /\b(?:[A-Z]\w*|[iu](?:8|16|32|64|128|size)|f32|f64|bool|char|str)\b/,
  number: /\b\d\w*(?:\.\d\w*)?/,
  name: /\b\w+!?(?=\()/,
});

export const DIAGNOSTICS = grammar({ error: /^error\S*/, warning: /^warning\S*/, comment: /^\s*(?:\d*\s*\||-->.*)/ });

export function colourLine(line, language) {
  if (!language || line.length > MAX_COLOURED_LINE) return [line];
  const parts = [];
  let end = 0;
  for (const match of line.matchAll(language)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    parts.push(line.slice(end, match.index), h(`span.is-${kind}`, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

export const coloured = (text, language) =>
  text.split("\n").map((line, n) => [n ? "\n" : "", colourLine(line, language)]);
