// The playground's view: the task, the crate's files, the result of the last operation, and an edit to make.

import { button, controls, field, fill, form, h, input, pane, prose } from "../dom.js";
import { editor } from "../editor.js";
import { colourLine, DIAGNOSTICS, RUST } from "../syntax.js";

const LISTING = /^(?:Edited )?(\S+), lines \d+ to \d+ of \d+:/;
const NUMBERED = /^( *\d+)\| ?(.*)/;
const MATCH = /^(\S+):(\d+): (.*)/;
// A match is opened with this many lines above it.
const CONTEXT_LINES = 5;

export default function view({ act }) {
  const open = (path, line = 1) => act({ operation: "view", path, line });
  const [task, files, result] = [h("div.task", { tabIndex: 0 }), h("div.files"), h("div.result")];
  const pattern = input({ "aria-label": "Search for", placeholder: "Search for plain text" });
  const [path, line] = [input({ placeholder: "src/lib.rs" }), input({ type: "number", min: 1, placeholder: "any" })];
  const old = editor({ label: "Text to replace", language: RUST, submit: edit, placeholder: "Text to replace; none for the whole file" });
  const replacement = editor({ label: "New text", language: RUST, submit: edit, placeholder: "New text" });

  function edit() {
    const place = { ...(line.value && { line: Number(line.value) }), ...(old.text && { old: old.text }) };
    if (old.text || replacement.text) act({ operation: "edit", path: path.value, ...place, new: replacement.text });
  }

  function renderRow(row, operation) {
    const [numbered, match] = [row.match(NUMBERED), operation === "search" && row.match(MATCH)];
    if (match) {
      const go = () => open(match[1], Math.max(1, match[2] - CONTEXT_LINES));
      return [button(`${match[1]}:${match[2]}`, go, ".place"), " ", colourLine(match[3], RUST)];
    }
    if (numbered && operation !== "test") return [h("span.number", numbered[1]), colourLine(numbered[2], RUST)];
    return row.startsWith("FAILED ") ? h("span.is-error", row) : colourLine(row, DIAGNOSTICS);
  }

  function renderFile(name, lines, changed) {
    const onclick = () => open(name);
    return h(changed ? "button.changed" : "button", { type: "button", onclick }, h("span.grow", name), h("small", `${lines}`));
  }

  const search = () => pattern.value && act({ operation: "search", pattern: pattern.value });
  const tools = h(
    "div.row.tools",
    form(search, h("div.row", pattern, button("Search", search))),
    button("Test", () => act({ operation: "test" })),
    button("Submit", () => act({ operation: "submit" }), ".primary"),
  );
  const change = pane(
    "Edit",
    h("div.row.target", field("File to edit", path), field("Starting on line", line)),
    old.element,
    replacement.element,
    controls("applies", button("Apply edit", edit)),
  );
  const placeholder = h("p.placeholder", "Open a file, search or run the tests, and the result appears here.");

  return {
    element: h("div.columns", h("div.stack", pane("Task", task), pane("Files", files)), h("div.stack", tools, result, change)),
    summarise: (action) => [action.operation, action.pattern, action.path].filter(Boolean).join(" "),
    show({ observation, action }) {
      const { description, output, changed_files: changed } = observation;
      fill(task, prose(description));
      fill(files, Object.entries(observation.files).map(([name, lines]) => renderFile(name, lines, changed.includes(name))));
      const rows = output.split("\n").map((row, n) => [n ? "\n" : "", renderRow(row, action?.operation)]);
      fill(result, output ? pane("Result", h("pre.listing", { tabIndex: 0 }, rows)) : placeholder);
      path.value = output.match(LISTING)?.[1] ?? action?.path ?? path.value;
      // An edit that was refused stays, so that it can be corrected.
      if (!action || (action.operation === "edit" && !observation.error)) {
        old.set("");
        replacement.set("");
        line.value = "";
      }
    },
  };
}
