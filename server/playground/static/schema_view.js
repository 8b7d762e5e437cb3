// The default view: the observation's fields, and a form built from the action's schema.

import { field, fill, form, h, input } from "./dom.js";
import { jsonOrText, written } from "./json.js";

const SHOWN_ELSEWHERE = ["task_id", "step_count", "max_steps", "score", "success", "error", "reward", "done", "metadata"];

/** List the schemas that a value may match, without null and with references resolved. */
function listAlternatives(schema, definitions) {
  const named = schema.$ref ? definitions[schema.$ref.split("/").at(-1)] : schema;
  return named.anyOf?.flatMap((one) => listAlternatives(one, definitions)) ?? (named.type === "null" ? [] : [named]);
}

const listOptions = (schema) => schema.enum ?? ("const" in schema ? [schema.const] : schema.type === "boolean" && [false, true]);

function createControl(schemas, required) {
  if (schemas.every(listOptions)) {
    const choices = [...(required ? [] : [undefined]), ...schemas.flatMap(listOptions)];
    const element = h("select", choices.map((choice) => h("option", String(choice ?? ""))));
    return { element, read: () => choices[element.selectedIndex] };
  }
  const allAre = (...types) => schemas.every(({ type }) => types.includes(type));
  const kind = allAre("integer", "number") ? { type: "number", step: allAre("integer") ? 1 : "any" } : { placeholder: "text or JSON" };
  const element = allAre("string") ? h("textarea", { rows: 2, spellcheck: false }) : input({ required, ...kind });
  const parse = allAre("string") ? String : jsonOrText;
  return { element, read: () => (element.value || required ? parse(element.value) : undefined) };
}

export default function view({ act, about }) {
  const { description, parameters } = about.tool.function;
  const controls = Object.entries(parameters.properties).map(([name, schema]) => ({
    name,
    hint: schema.description,
    ...createControl(listAlternatives(schema, parameters.$defs), parameters.required?.includes(name) ?? false),
  }));
  const submit = () => {
    const given = controls.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined);
    act(Object.fromEntries(given));
  };
  const facts = h("dl.facts");
  const fields = controls.map(({ name, hint, element }) => field([name, hint && h("small", hint)], element));
  const actions = form(submit, h("h3", "Action"), description && h("p", description), fields, h("div.row", h("button.primary", "Step")));
  return {
    element: h("div.columns", h("div.stack", h("h3", "Observation"), facts), actions),
    show({ observation }) {
      const own = Object.entries(observation).filter(([name]) => !SHOWN_ELSEWHERE.includes(name));
      fill(facts, own.map(([name, value]) => [h("dt", name), h("dd", written(value))]));
    },
  };
}
