// The playground's view: a file with its errors marked or an incident's files with its symptoms, and the changes so far.

import { button, controls, field, fill, form, h, input, meter, pane, prose } from "../dom.js";
import { editor } from "../editor.js";
import { jsonOrText, written } from "../json.js";
import { grammar } from "../syntax.js";

const YAML = grammar({
  comment: /(?<=^|\s)#.*/,
  name: /(?<=^\s*(?:- )*)[\w./-]+(?=:(?:\s|$))/,
  string: /"(?:\\.|[^"\\])*"|'[^']*'/,
  type: /\$\{\{.*?\}\}/,
  keyword: /(?<=[\s[])(?:true|false|null)\b/,
  number: /(?<=[\s[])-?\d[\d.e-]*(?=$|[\s,\]])/,
});
// Past this many pairs of lines, a diff shows the changed stretch whole.
const MAX_COMPARISONS = 1e6;

/** How many lines two lists share at their start, and then at their end. */
function countSharedEnds(before, after) {
  const limit = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < limit && before[head] === after[head]) head++;
  while (head + tail < limit && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}

/** The `replace_text` of the fewest whole lines that turns `file` into `edited`. */
export function replacement(file, edited) {
  const [before, after] = [file, edited].map((text) => text.split(/(?<=\n)/));
  let [head, tail] = countSharedEnds(before, after);
  for (;;) {
    const [old, value] = [before, after].map((lines) => lines.slice(head, lines.length - tail).join(""));
    const occursOnce = old && file.indexOf(old) === file.lastIndexOf(old);
    if (occursOnce || !(head || tail)) return { operation: "replace_text", old, value };
    if (head) head--;
    else tail--;
  }
}

/** The lines removed and added, by longest common subsequence, as [kind, line number, text]. */
export function changes(original, current) {
  const whole = [original, current].map((text) => text.split(/\r?\n/));
  const [head, tail] = countSharedEnds(...whole);
  const [before, after] = whole.map((lines) => lines.slice(head, lines.length - tail));
  const rows = before.length * after.length > MAX_COMPARISONS ? 0 : before.length;
  const common = Array.from({ length: rows }, () => new Uint32Array(after.length + 1));
  const kept = (i, j) => common[i]?.[j] ?? 0;
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      common[i][j] = before[i] === after[j] ? kept(i + 1, j + 1) + 1 : Math.max(kept(i + 1, j), kept(i, j + 1));
    }
  }
  const found = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) [i, j] = [i + 1, j + 1];
    else if (i < before.length && kept(i + 1, j) >= kept(i, j + 1)) found.push(["del", head + i + 1, before[i++]]);
    else found.push(["ins", head + j + 1, after[j++]]);
  }
  return found;
}

function summarise({ file, ...action }) {
  if (!file) return summariseChange(action);
  const isWhole = ["write", "show"].includes(action.operation) || (action.operation === "delete" && !action.path);
  return isWhole ? `${action.operation} ${file}` : `${file}: ${summariseChange(action)}`;
}

function summariseChange({ operation, path, value, old }) {
  if (["submit", "check", "write", "show"].includes(operation)) return operation;
  if (operation !== "replace_text") return operation === "delete" ? `delete ${path}` : `${path} = ${JSON.stringify(value)}`;
  const [kind, , text] = changes(old ?? "", written(value ?? "")).at(-1) ?? [];
  return kind ? `${kind === "ins" ? "+" : "−"} ${text.trim()}` : "no change";
}

function parseError(error) {
  const [, path, line, message] = error.match(/^(.*?) \(line (\d+)\): ([^]*)/) ?? [];
  return line ? { path, line: Number(line), message } : { message: error };
}

function diffPane(title, lines) {
  const row = ([kind, number, text]) => h(kind, h("small", `${number} ${kind === "ins" ? "+" : "−"}`), h("span", text));
  return lines.length > 0 && pane(title, h("pre.diff", { tabIndex: 0 }, lines.map(row)));
}

const markAdded = (lines) => lines.filter(([kind]) => kind === "ins").map(([, number]) => [number, "changed"]);

function fileView(act) {
  let original;
  let file;
  let marks;
  // A textarea reads every line end as \n.
  const isEdited = () => code.text !== file.replace(/\r\n?/g, "\n");
  const edited = () => (file.includes("\r\n") ? code.text.replaceAll("\n", "\r\n") : code.text);
  const applyEdit = () => isEdited() && act(replacement(file, edited()));
  const changed = () => {
    apply.disabled = discard.disabled = !isEdited();
    finish.disabled = isEdited();
  };
  const code = editor({ label: "The YAML file", language: YAML, submit: applyEdit, changed });
  const apply = button("Apply edit", applyEdit, ".primary");
  const finish = button("Submit as it stands", () => act({ operation: "submit" }));
  const discard = button("Discard", () => {
    code.set(file, marks);
    changed();
    code.focus();
  });

  const operation = h("select", ["edit", "add", "delete"].map((name) => h("option", name)));
  const path = input({ placeholder: "spec.replicas", required: true });
  const value = input({ placeholder: "text or JSON" });
  operation.onchange = () => (value.disabled = operation.value === "delete");
  const byPath = form(
    () => act({ operation: operation.value, path: path.value, ...(value.disabled || { value: jsonOrText(value.value) }) }),
    field("Path", path),
    h("div.row.by-path", field("Operation", operation), field("Value", value), h("button", "Send")),
  );

  const [task, title, tally, report, diff] = [h("div"), h("span"), h("span"), h("div.stack"), h("div.stack")];

  function makeErrorButton(error) {
    const goThere = () => {
      if (error.path && error.path !== "the file") path.value = error.path;
      if (error.line) code.goTo(error.line);
    };
    const place = error.line && h("code", `line ${error.line} · ${error.path}`);
    return button([place, h("span", error.message)], goThere, ".finding");
  }

  return {
    element: h(
      "div.stack",
      task,
      h(
        "div.columns",
        pane([title, tally], code.element, controls("applies", discard, apply)),
        h("div.stack", report, diff, h("h3", "Or change one setting"), byPath, h("div.row", finish)),
      ),
    ),
    focus: code.focus,
    show({ observation }) {
      const errors = observation.validation_errors.map(parseError);
      // A refused edit stays in the editor, so that it can be corrected.
      const keepsDraft = observation.error && observation.current_config === file;
      file = observation.current_config;
      original ??= file;
      const lines = changes(original, file);
      marks = new Map([...markAdded(lines), ...errors.map(({ line }) => [line, "error"])]);
      if (!keepsDraft) code.set(file, marks);
      changed();
      fill(title, `${observation.kind} file · edit it in place`);
      fill(tally, h(errors.length ? "span.badge.bad" : "span.badge.good", `${errors.length} ${errors.length === 1 ? "error" : "errors"}`));
      code.reveal(errors.find(({ line }) => line)?.line ?? lines.at(-1)?.[1]);
      fill(task, prose(observation.task_description));
      fill(
        report,
        h("div.meters", meter("Schema", observation.schema_score), meter("Checks and intent", observation.logic_score)),
        errors.length > 0 && h("div.findings", errors.map(makeErrorButton)),
        observation.penalties.length > 0 && h("div.row", observation.penalties.map((name) => h("span.badge.bad", name))),
      );
      fill(diff, diffPane("Changes so far", lines));
    },
  };
}

function incidentView(act) {
  let original;
  let seen;
  let name;
  // Edits that are not applied yet, by file, so that reading another file loses nothing.
  const drafts = new Map();
  const isLocked = (file) => seen.locked_files.includes(file);
  const getText = (files, file) => (Object.hasOwn(files, file) ? files[file].replace(/\r\n?/g, "\n") : "");
  const applyEdit = () => drafts.has(name) && act({ operation: "write", file: name, value: code.text });
  const changed = () => {
    if (code.text === getText(seen.files, name)) drafts.delete(name);
    else drafts.set(name, code.text);
    showControls();
  };
  const code = editor({ label: "The chosen file", language: YAML, submit: applyEdit, changed });
  const apply = button("Apply edit", applyEdit, ".primary");
  const discard = button("Discard", () => {
    drafts.delete(name);
    open(name);
  });
  const remove = button("Delete file", () => act({ operation: "delete", file: name }));
  const check = button("Check", () => act({ operation: "check" }));
  const finish = button("Submit", () => act({ operation: "submit" }), ".primary");
  const newName = input({ placeholder: "extra.env", required: true });
  const create = form(
    () => (Object.hasOwn(seen.files, newName.value) ? open(newName.value) : act({ operation: "write", file: newName.value, value: "" })),
    h("div.row.new-file", field("New file", newName), h("button", "Create")),
  );
  const [task, tabs, title, report, diff] = [h("div.brief", { tabIndex: 0 }), h("div.files"), h("span.name"), h("div.stack"), h("div.stack")];

  function showControls() {
    apply.disabled = discard.disabled = !drafts.has(name);
    remove.disabled = isLocked(name);
    finish.disabled = drafts.size > 0;
    check.disabled = drafts.size > 0 || !seen.checks_left;
    const tab = (file) => {
      const element = button([file, drafts.has(file) && " •"], () => open(file), isLocked(file) ? ".locked" : "");
      element.setAttribute("aria-pressed", file === name);
      return element;
    };
    fill(tabs, Object.keys(seen.files).map(tab));
  }

  function open(file) {
    const hadFocus = tabs.contains(document.activeElement);
    if (file !== name) code.element.scrollTop = 0;
    name = file;
    const text = drafts.get(name) ?? getText(seen.files, name);
    code.set(text, new Map(markAdded(changes(getText(original, name), text))));
    code.element.querySelector("textarea").readOnly = isLocked(name);
    fill(title, name, isLocked(name) && " · read-only");
    showControls();
    if (hadFocus) tabs.querySelector('[aria-pressed="true"]').focus();
  }

  return {
    element: h(
      "div.stack.incident",
      task,
      tabs,
      h(
        "div.columns",
        pane(title, code.element, controls("applies", remove, discard, apply)),
        h("div.stack", report, h("div.row", check, finish), diff, create),
      ),
    ),
    focus: code.focus,
    show({ observation }) {
      const before = seen?.files ?? observation.files;
      seen = observation;
      original ??= seen.files;
      for (const [file, text] of drafts) if (text === getText(seen.files, file) || !Object.hasOwn(seen.files, file)) drafts.delete(file);
      const names = Object.keys(seen.files);
      open(names.find((file) => seen.files[file] !== before[file]) ?? (names.includes(name) ? name : names[0]));
      if (!task.firstChild) fill(task, prose(seen.task_description));
      const problems = [...seen.validation_errors, ...seen.symptoms];
      const heading = seen.done ? "Requirements not met" : seen.symptoms_are_current ? "Symptoms" : "Symptoms before your latest changes";
      fill(
        report,
        h("h3", heading),
        problems.length ? h("div.findings", { tabIndex: 0 }, problems.map((text) => h("p.finding", text))) : h("p.placeholder", "None."),
        h("p.hint", `Checks left: ${seen.checks_left}. Each lowers the score.`),
      );
      const all = [...new Set([...Object.keys(original), ...names])];
      fill(diff, all.map((file) => diffPane(`Changes to ${file}`, changes(getText(original, file), getText(seen.files, file)))));
    },
  };
}

export default function view({ act }) {
  const element = h("div");
  let inner;
  return {
    element,
    summarise,
    focus: () => inner?.focus(),
    show(frame) {
      if (!inner) {
        inner = (frame.observation.checks_left === null ? fileView : incidentView)(act);
        fill(element, inner.element);
      }
      inner.show(frame);
    },
  };
}
