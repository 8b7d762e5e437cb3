// The view of an environment that brings none: its observation's fields, and a form from its action's schema.

import { field, fill, form, h, input, jsonOrText } from "./dom.js";

const SHOWN_ELSEWHERE = ["task_id", "step_count", "max_steps", "score", "success", "error", "reward", "done", "metadata"];

function control(schema, required) {
  const options = schema.enum ?? (schema.type === "boolean" ? [false, true] : null);
  if (options) {
    const choices = required ? options : [undefined, ...options];
    const element = h("select", choices.map((choice) => h("option", String(choice ?? ""))));
    return { element, read: () => choices[element.selectedIndex] };
  }
  const isNumber = ["integer", "number"].includes(schema.type);
  const isText = [schema, ...(schema.anyOf ?? [])].some((one) => one.type === "string");
  const element = isText
    ? h("textarea", { rows: 2, spellcheck: false })
    : input({ required, ...(isNumber ? { type: "number", step: schema.type === "number" ? "any" : 1 } : { placeholder: "JSON" }) });
  const read = () => (!element.value && !required ? undefined : isText ? element.value : jsonOrText(element.value));
  return { element, read };
}

export default function view({ act, about }) {
  const { description, parameters } = about.tool.function;
  const controls = Object.entries(parameters.properties).map(([name, schema]) => ({
    name,
    hint: schema.description,
    ...control(schema, parameters.required?.includes(name) ?? false),
  }));
  const submit = () => {
    const given = controls.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined);
    act(Object.fromEntries(given));
  };
  const facts = h("dl.facts");
  const fields = controls.map(({ name, hint, element }) => field([name, hint && h("small", hint)], element));
  const actions = form(submit, h("h3", description), fields, h("div.row", h("button.primary", "Step")));
  return {
    element: h("div.columns", h("div.stack", h("h3", "Observation"), facts), actions),
    show({ observation }) {
      const own = Object.entries(observation).filter(([name]) => !SHOWN_ELSEWHERE.includes(name));
      const written = (value) => (typeof value === "string" ? value : JSON.stringify(value));
      fill(facts, own.map(([name, value]) => [h("dt", name), h("dd", written(value))]));
    },
  };
}
