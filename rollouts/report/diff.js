// Show a text as a diff against the previous one, if most of it is unchanged.

const CONTEXT_LINES = 2;
const MAX_DIFF_CELLS = 4e6;
const MIN_LINES_TO_DIFF = 8;

// Returns [sign, line] pairs, using the longest common subsequence.
function diffLines(before, after) {
  const width = after.length + 1;
  const common = new Uint16Array((before.length + 1) * width);
  const at = (i, j) => common[i * width + j];
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i * width + j] = before[i] === after[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) lines.push([" ", before[i++]]), j++;
    else if (j === after.length || (i < before.length && at(i + 1, j) >= at(i, j + 1))) lines.push(["−", before[i++]]);
    else lines.push(["+", after[j++]]);
  }
  return lines;
}

function renderDiff(before, after) {
  const [old, now] = [before.split("\n"), after.split("\n")];
  if (now.length < MIN_LINES_TO_DIFF || old.length * now.length > MAX_DIFF_CELLS) return null;
  const lines = diffLines(old, now);
  const kept = lines.filter(([sign]) => sign === " ").length;
  if (kept < 0.55 * now.length || kept === lines.length) return null;
  const isNearChange = (place) =>
    lines.slice(Math.max(0, place - CONTEXT_LINES), place + CONTEXT_LINES + 1).some(([sign]) => sign !== " ");
  const kinds = { "+": "added", "−": "removed", " ": "" };
  const rows = lines.map(([sign, text], place) => {
    if (isNearChange(place)) return el("div", { class: kinds[sign] }, `${sign} ${text}`);
    return (place === 0 || isNearChange(place - 1)) && el("div", { class: "gap" }, "  ⋯");
  });
  return el("pre", { class: "diff" }, rows);
}

function renderText(text, before) {
  const full = el("pre", {}, text);
  const diff = before && renderDiff(before, text);
  if (!diff) return full;
  full.hidden = true;
  const toggle = ({ target }) => {
    [full.hidden, diff.hidden] = [diff.hidden, full.hidden];
    target.textContent = full.hidden ? "Show all" : "Show changes";
  };
  return el("div", { class: "switchable" }, el("button", { click: toggle }, "Show all"), diff, full);
}
