// What lies behind the view: the prompt, the Python that replays the episode, and the raw messages.

import { fill, form, h, segments } from "./dom.js";
import { editor } from "./editor.js";
import { request } from "./server.js";
import { PYTHON, coloured } from "./syntax.js";

const MAX_SHOWN_STRING = 5000;

function literal(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`);
  return `{${pairs.join(", ")}}`;
}

function python(name, episode) {
  const keywords = Object.entries(episode.arguments).map(([key, value]) => `${key}=${literal(value)}`);
  const actions = episode.frames.map((frame) => frame.action).filter(Boolean);
  return [
    "import truegym",
    "",
    `with truegym.make(${literal(name)}) as env:`,
    `    observation = env.reset(${keywords.join(", ")})`,
    ...actions.map((action) => `    observation = env.step(${literal(action)})`),
    "print(observation.score)",
  ].join("\n");
}

const listing = (text, language) => h("pre.listing", { tabIndex: 0 }, coloured(text, language));

const json = (value) => {
  const shorten = (_, item) =>
    typeof item === "string" && item.length > MAX_SHOWN_STRING ? `${item.slice(0, 60)}… (${item.length} characters)` : item;
  return listing(JSON.stringify(value, shorten, 2), PYTHON);
};

const PANELS = {
  async Prompt({ name, about, episode }) {
    const { text, images } = await request(`${name}/playground/prompt`, episode.frames.at(-1).observation);
    const pictures = images.map((image) => h("img", { src: `data:image/png;base64,${image}`, alt: "Sent with the text" }));
    return h(
      "div.messages",
      h("div", h("h3", "System"), listing(about.system_prompt)),
      h("div", h("h3", "User, this turn"), listing(text), pictures),
    );
  },
  Python: ({ name, episode }) => listing(python(name, episode), PYTHON),
  Observation: ({ episode }) => json(episode.frames.at(-1).observation),
  Tool: ({ about }) => json(about.tool),
  Arguments({ episode, startWith }) {
    const submit = () => startWith(code.text);
    const code = editor({ label: "Reset arguments", language: PYTHON, submit });
    code.set(JSON.stringify(episode.arguments, null, 2));
    const hint = h("p.hint.grow", "Any arguments of reset, as JSON. Give task in place of task_id to play your own.");
    return form(submit, code.element, h("div.row", hint, h("button", "Reset with these")));
  },
};

/** Gives the function that shows an episode in `element`. */
export function inspector(element) {
  const panel = element.querySelector(".panel");
  const copy = element.querySelector("header > button");
  let chosen = "Prompt";
  let subject;
  let drawings = 0;

  async function draw() {
    const drawing = ++drawings;
    const content = await Promise.resolve(PANELS[chosen](subject)).catch((error) => h("p.hint", error.message));
    if (drawing !== drawings) return;
    fill(panel, content);
    copy.textContent = "Copy";
    copy.hidden = !navigator.clipboard || !panel.querySelector(".listing");
  }

  segments(element.querySelector(".segments"), Object.keys(PANELS), (label) => {
    chosen = label;
    draw();
  });
  copy.onclick = async () => {
    const text = [...panel.querySelectorAll(".listing")].map((part) => part.textContent).join("\n\n");
    copy.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Not allowed here",
    );
  };
  return (latest) => {
    subject = latest;
    draw();
  };
}
