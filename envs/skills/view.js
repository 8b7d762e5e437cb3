// The playground's view: the question and its table, a place for code, and the skill library.

import { button, field, fill, form, h, input, pane, prose } from "../dom.js";
import { editor } from "../editor.js";
import { written } from "../json.js";
import { PYTHON } from "../syntax.js";

const CELL = /(?:^| \| )('(?:\\.|[^'\\])*'(?= \| |$)|"(?:\\.|[^"\\])*"(?= \| |$)|.*?(?= \| |$))/g;
const PARAMETER = /\{([\p{L}_][\p{L}\d_]*)\}/u;
// At its top level, a function skill has a `def` and no line that could be an answer.
const STATEMENT = /^(\s|$|[#@)\]}]|(def|class|import|from) |(?!result\b)[\w, ]+=)/;
const MAX_OPEN_TABLES = 3;

const isFunction = (template) => /^def /m.test(template) && template.split("\n").every((line) => STATEMENT.test(line));

function table(snapshot) {
  const [header, ...lines] = snapshot.split("\n");
  const columns = [...header.matchAll(/(.*?) \(([\w[\]]+)\)(?: \| |$)/g)];
  const rows = lines.map((line) => [...line.matchAll(CELL)].map((match) => match[1]));
  if (!columns.length || rows.some((row) => row.length !== columns.length)) return h("pre.listing", snapshot);
  const cell = (text) => h(/^Na[NT]$/.test(text) ? "td.missing" : "td", text);
  return h(
    "div.frame",
    { tabIndex: 0 },
    h(
      "table",
      h("thead", h("tr", columns.map(([, name, type]) => h("th", name, h("small", type))))),
      h("tbody", rows.map((row) => h("tr", row.map(cell)))),
    ),
  );
}

/** Tables with names come one after another, each under a line that ends in a colon. */
function tables(snapshot, footer) {
  if (!snapshot.split("\n", 1)[0].endsWith(":")) return h("div.pane", table(snapshot), footer);
  const blocks = snapshot.split("\n\n");
  const named = blocks.map((block) => {
    const [title, ...rows] = block.split("\n");
    return fold(title.slice(0, -1).replaceAll("`", ""), blocks.length <= MAX_OPEN_TABLES, table(rows.join("\n")));
  });
  return h("div.pane", named, footer);
}

const fold = (title, open, ...content) => h("details", { open }, h("summary", title), ...content);

/** The handbook, a section at a time. Sections that are already there stay as the reader left them. */
function handbook() {
  const element = h("div.pane.handbook", { hidden: true });
  let shown = [];
  function show(text) {
    const sections = text.split(/^# /m).slice(1).map((section) => section.trim());
    if (shown.some((section, n) => section !== sections[n])) {
      element.replaceChildren();
      shown = [];
    }
    for (const section of sections.slice(shown.length)) {
      const [title, ...lines] = section.split("\n");
      const part = fold(title, /^(Sales|Amendment)/.test(title), prose(lines.join("\n")));
      part.classList.toggle("amendment", title.startsWith("Amendment"));
      for (const paragraph of part.querySelectorAll("p")) markUp(paragraph);
      element.append(part);
    }
    shown = sections;
    element.hidden = !sections.length;
  }
  return { element, show };
}

/** Set a definition's name in bold, and mark its open points. */
function markUp(paragraph) {
  const first = paragraph.firstChild;
  const name = !paragraph.className && first?.nodeType === Node.TEXT_NODE && first.data.match(/^(\w+ ){0,2}\w+\.(?= )/);
  if (name) first.replaceWith(h("b", name[0]), first.data.slice(name[0].length));
  for (const node of [...paragraph.childNodes].filter((one) => one.nodeType === Node.TEXT_NODE)) {
    node.replaceWith(...node.data.split(/(\[open \d+:)/).map((part, n) => (n % 2 ? h("mark", part) : part)));
  }
}

/** Other code calls it, so it needs no form. */
function functionCard(name, { template, description, used_count: uses }) {
  const title = h("span.row", h("b.grow", name), h("span.badge", `used ${uses}×`));
  return h("div.skill", fold(title, false, h("code", template), description && h("p.hint", description)));
}

function skillCard(name, { template, description, used_count: uses }, act) {
  const parts = template.split(PARAMETER);
  // {{name}} stands for the braces themselves.
  const isParameter = (_, n) => n % 2 && !(/(?<!\{)\{$/.test(parts[n - 1]) && parts[n + 1][0] === "}");
  const inputs = [...new Set(parts.filter(isParameter))].map((parameter) => [parameter, input({ required: true })]);
  // A parameter goes into the template as text. A number is sent as one, as a model would send it.
  const read = ({ value }) => (Number.isFinite(+value) && String(+value) === value ? +value : value);
  const use = () => {
    const params = Object.fromEntries(inputs.map(([parameter, box]) => [parameter, read(box)]));
    act({ action_type: "use_skill", content: name, params });
  };
  const card = form(
    use,
    h("div.row", h("b.grow", name), h("span.badge", `used ${uses}×`)),
    h("code", parts.map((part, n) => (n % 2 ? h(isParameter(part, n) ? "mark" : "span", `{${part}}`) : part))),
    description && h("p.hint", description),
    h("div.row.inputs", inputs.map(([parameter, box]) => field(parameter, box)), h("button", { "aria-label": `Use ${name}` }, "Use")),
  );
  card.className = "skill";
  return card;
}

function summarise({ action_type: type, content, skill_name, params }) {
  if (type === "create_skill") return `save ${skill_name}`;
  if (type === "inspect") return `inspect ${content}`;
  return type === "use_skill" ? `${content}(${Object.values(params ?? {}).map(written).join(", ")})` : content;
}

/** A bar with a part for each question, which keeps how each one ended. */
function chain() {
  const element = h("div.chain", { "aria-hidden": true });
  let open = null;
  function show({ context, result_correct: right }) {
    const [, number, count] = context.match(/^Question (\d+) of (\d+)/) ?? [];
    if (!open && count) fill(element, Array.from({ length: count }, () => h("i")));
    const now = element.children[number - 1];
    if (open && open !== now) open.className = right ? "right" : "wrong";
    if (now) now.className = "open";
    open = now;
  }
  return { element, show };
}

function verdict({ feedback, result_correct: right, result_output: output }, action) {
  const tone = right ? ".good" : ["create_skill", "inspect"].includes(action.action_type) ? "" : ".bad";
  return [
    h("h3", "Last step"),
    h(`p.callout${tone}`, feedback, right && h("code", summarise(action))),
    output && !right && pane("Your code gave", h("pre.listing", { tabIndex: 0 }, output)),
  ];
}

const EXAMPLE = "df.price.max()";

export default function view({ act }) {
  const send = (type) => () => code.text.trim() && act({ action_type: type, content: code.text });
  const [answer, inspect] = [send("raw_code"), send("inspect")];
  const code = editor({ label: "Your pandas code", language: PYTHON, placeholder: EXAMPLE, submit: answer });
  const name = input({ placeholder: "skill name", required: true, "aria-label": "Skill name", className: "grow" });
  const save = form(
    () => act({ action_type: "create_skill", content: code.text, skill_name: name.value }),
    h("div.row", name, h("button", "Save as a skill")),
  );
  const [place, question, feedback, library] = [h("div.row"), h("div.stack"), h("div.stack"), h("div.stack")];
  const [progress, book, data] = [chain(), handbook(), h("div")];
  let shownData;
  const source = pane("Your code", code.element, h("footer", save, button("Inspect", inspect), button("Answer", answer, ".primary")));
  const noSkills = [
    "No skills yet. Write a template such as ",
    h("code", "df.{c}.max()"),
    " and save it. Calling it later costs less than the code.",
  ];
  const noFunctions = "No skills yet. Save Python functions here, and your answers and other skills can call them.";

  return {
    element: h("div.columns", h("div.stack", place, progress.element, question, source, book.element), h("div.stack.side", feedback, library)),
    summarise,
    focus: code.focus,
    show({ observation, action }) {
      const { task_description: asked, expected_output: expected, result_correct: right } = observation;
      const isCarriedOut = action && !observation.error;
      if (isCarriedOut) code.set(!right && ["raw_code", "inspect"].includes(action.action_type) ? action.content : "");
      if (isCarriedOut && action.action_type === "create_skill") name.value = "";
      progress.show(observation);
      fill(place, h("h3.grow", observation.context), h("span.badge", `${observation.total_tokens} characters spent`));
      // At the end of the chain, its last question stays.
      if (asked) {
        const example = expected !== null && h("footer", h("p.hint", "For these rows alone, the answer is ", h("code", expected)));
        // A warehouse keeps its tables through the chain, and the reader may have opened some.
        const now = observation.snapshot_data + expected;
        if (now !== shownData) fill(data, tables(observation.snapshot_data, example));
        shownData = now;
        fill(question, prose(asked), data);
        book.show(observation.handbook ?? "");
        code.element.querySelector("textarea").placeholder = observation.handbook ? "orders.status.unique()" : EXAMPLE;
      }
      fill(feedback, isCarriedOut && verdict(observation, action));
      const cards = Object.entries(observation.skill_library).map(([key, skill]) => (isFunction(skill.template) ? functionCard : skillCard)(key, skill, act));
      fill(library, h("h3", "Skill library"), cards.length ? h("div.skills", cards) : h("p.placeholder", observation.handbook ? noFunctions : noSkills));
    },
  };
}
