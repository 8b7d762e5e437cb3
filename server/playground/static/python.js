// Write the Python that replays an episode.

function formatString(value) {
  const lines = value.split("\n");
  if (lines.length < 4) return JSON.stringify(value);
  return `"""\\\n${lines.map((line) => JSON.stringify(line).slice(1, -1)).join("\n")}"""`;
}

function formatLiteral(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return formatString(value);
  if (Array.isArray(value)) return `[${value.map(formatLiteral).join(", ")}]`;
  if (typeof value === "number" || JSON.isRawJSON?.(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${formatLiteral(key)}: ${formatLiteral(item)}`);
  return `{${pairs.join(", ")}}`;
}

export function writePython(name, resetArguments, frames) {
  const keywords = Object.entries(resetArguments).map(([key, value]) => `${key}=${formatLiteral(value)}`);
  const actions = frames.map((frame) => frame.action).filter(Boolean);
  return [
    "import truegym",
    "",
    `with truegym.make(${formatLiteral(name)}) as env:`,
    `    observation = env.reset(${keywords.join(", ")})`,
    ...actions.map((action) => `    observation = env.step(${formatLiteral(action)})`),
    "print(observation.score)",
  ].join("\n");
}
