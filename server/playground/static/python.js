// Write the Python that plays an episode again.

function text(value) {
  const lines = value.split("\n");
  if (lines.length < 4) return JSON.stringify(value);
  return `"""\\\n${lines.map((line) => JSON.stringify(line).slice(1, -1)).join("\n")}"""`;
}

function literal(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return text(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "number" || JSON.isRawJSON?.(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`);
  return `{${pairs.join(", ")}}`;
}

export function python(name, resetArguments, frames) {
  const keywords = Object.entries(resetArguments).map(([key, value]) => `${key}=${literal(value)}`);
  const actions = frames.map((frame) => frame.action).filter(Boolean);
  return [
    "import truegym",
    "",
    `with truegym.make(${literal(name)}) as env:`,
    `    observation = env.reset(${keywords.join(", ")})`,
    ...actions.map((action) => `    observation = env.step(${literal(action)})`),
    "print(observation.score)",
  ].join("\n");
}
