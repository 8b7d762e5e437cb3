// A code editor: a transparent textarea on top of a copy of its text with colours, line numbers and marks.

import { fill, h } from "./dom.js";
import { colourLine } from "./syntax.js";

export function editor({ label, language, submit, placeholder = "", changed = () => {} }) {
  const lines = h("div.lines", { "aria-hidden": true });
  const area = h("textarea", { "aria-label": label, placeholder, spellcheck: false, autocapitalize: "off", wrap: "off" });
  const element = h("div.editor", h("div.sheet", lines, area));
  let marks = new Map();

  function paint() {
    const row = (line, n) => {
      const kind = marks.get(n + 1);
      return h(kind ? `div.${kind}` : "div", colourLine(line, language));
    };
    fill(lines, area.value.split("\n").map(row));
  }

  area.oninput = () => {
    if (area.value.split("\n").length !== lines.children.length) marks = new Map();
    paint();
    changed();
  };
  area.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return submit();
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1);
    // Unlike setting the value, this keeps the browser's undo history.
    document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}`);
  };
  paint();

  function reveal(number) {
    const line = lines.children[number - 1];
    const top = line?.offsetTop - element.scrollTop;
    if (top < 0 || top > element.clientHeight - 2 * line?.offsetHeight) element.scrollTop += top - element.clientHeight / 2;
  }

  return {
    element,
    reveal,
    focus: () => area.focus({ preventScroll: true }),
    get text() {
      return area.value;
    },
    /** `marked` maps line numbers to "error", "warning" or "changed". */
    set(text, marked = new Map()) {
      if (text !== area.value) area.value = text;
      marks = marked;
      paint();
    },
    goTo(number) {
      const end = area.value.split("\n", number).join("\n").length;
      area.focus({ preventScroll: true });
      area.setSelectionRange(end, end);
      reveal(number);
    },
  };
}
