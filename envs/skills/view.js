// The playground's view: the question and its table, a place for code, and the skill library.

import { button, field, fill, form, h, input, jsonOrText, prose } from "../dom.js";
import { editor } from "../editor.js";
import { PYTHON, coloured } from "../syntax.js";

const CELL = /(?:^| \| )('(?:\\.|[^'\\])*'(?= \| |$)|"(?:\\.|[^"\\])*"(?= \| |$)|.*?(?= \| |$))/g;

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

function skillCard(name, { template, description, used_count: uses }, act) {
  const names = new Set([...template.matchAll(/\{([A-Za-z_]\w*)\}/g)].map((match) => match[1]));
  const inputs = [...names].map((parameter) => [parameter, input({ required: true })]);
  // A parameter goes into the template as text, so only a number gains by being sent as JSON: it is shorter.
  const read = ({ value }) => (String(jsonOrText(value)) === value && Number.isFinite(+value) ? +value : value);
  const use = () => {
    const params = Object.fromEntries(inputs.map(([parameter, box]) => [parameter, read(box)]));
    act({ action_type: "use_skill", content: name, params });
  };
  const card = form(
    use,
    h("div.row", h("b.grow", name), h("span.badge", `used ${uses}×`)),
    h("code", coloured(template, PYTHON)),
    description && h("p.hint", description),
    h("div.row", inputs.map(([parameter, box]) => field(parameter, box)), h("button", { "aria-label": `Use ${name}` }, "Use")),
  );
  card.className = "skill";
  return card;
}

export default function view({ act }) {
  const answer = () => code.text.trim() && act({ action_type: "raw_code", content: code.text });
  const code = editor({ label: "Your pandas code", language: PYTHON, submit: answer });
  const name = input({ placeholder: "skill name", required: true, "aria-label": "Skill name", className: "grow" });
  const controls = form(
    () => act({ action_type: "create_skill", content: code.text, skill_name: name.value }),
    h("div.row", button("Answer", answer, ".primary"), h("span.hint", "or"), name, h("button", "Save as a skill")),
  );
  const [question, feedback, library] = [h("div.stack"), h("div.stack"), h("div.stack")];
  const empty = [
    "No skills yet. Write a template such as ",
    h("code", "df.{c}.max()"),
    " and save it. Calling it later costs fewer characters than the code.",
  ];

  return {
    element: h("div.columns", h("div.stack", question, h("h3", "Your code"), code.element, controls, feedback), library),
    summarise: ({ action_type: type, content, skill_name, params }) =>
      ({ create_skill: `save ${skill_name}`, use_skill: `${content}(${Object.values(params ?? {}).map(String).join(", ")})` })[type] ?? content,
    show({ observation, action }) {
      const { task_description: asked, expected_output: expected, result_correct: right, result_output: output } = observation;
      const saved = action?.action_type === "create_skill";
      if (action && !observation.error) code.set(right || action.action_type !== "raw_code" ? "" : action.content);
      if (saved && !observation.error) name.value = "";
      fill(
        question,
        h("div.row", h("h3.grow", observation.context), h("span.badge", `${observation.total_tokens} characters spent`)),
        asked && [prose(asked), table(observation.snapshot_data)],
        expected !== null && h("p.hint", "For these rows alone, the answer is ", h("code", expected)),
      );
      const tone = right ? ".good" : saved ? "" : ".bad";
      fill(
        feedback,
        observation.feedback && !observation.error && h(`p.callout${tone}`, observation.feedback),
        output && !right && !observation.error && h("pre.listing", output),
      );
      const cards = Object.entries(observation.skill_library).map(([key, skill]) => skillCard(key, skill, act));
      fill(library, h("h3", "Skill library"), cards.length ? h("div.skills", cards) : h("p.hint.empty", empty));
    },
  };
}
