// The panels below the view: the prompt, the Python that replays the episode, and the raw messages.

import { fill, form, h, segments } from "./dom.js";
import { editor } from "./editor.js";
import { writePython } from "./python.js";
import { request } from "./server.js";
import { PYTHON, coloured } from "./syntax.js";

const MAX_SHOWN_STRING = 5000;

const renderListing = (text, language) => h("pre.listing", { tabIndex: 0 }, coloured(text, language));

function renderJson(value) {
  const shorten = (_, item) =>
    typeof item === "string" && item.length > MAX_SHOWN_STRING ? `${item.slice(0, 60)}… (${item.length} characters)` : item;
  return renderListing(JSON.stringify(value, shorten, 2), PYTHON);
}

async function renderPrompt({ name, about, frames }) {
  const { text, images, system_prompt } = await request(`${name}/playground/prompt`, frames.at(-1).observation);
  const pictures = images.map((image) => h("img", { src: `data:image/png;base64,${image}`, alt: "Sent with the text" }));
  return h("div.messages", h("h3", "System"), renderListing(system_prompt ?? about.system_prompt), h("h3", "User"), h("div", renderListing(text), pictures));
}

function renderArgumentsForm({ resetArguments, startWith }) {
  const submit = () => startWith(code.text);
  const code = editor({ label: "Reset arguments", language: PYTHON, submit });
  code.set(JSON.stringify(resetArguments, null, 2));
  return form(submit, h("div.pane", code.element), h("div.row", h("button.primary", "Reset with these")));
}

/** Each panel's caption, and the function that draws it. */
const PANELS = {
  Prompt: ["Exactly what a model reads at this step.", renderPrompt],
  Python: [
    "Plays this episode again, in your own process.",
    ({ name, resetArguments, frames }) => renderListing(writePython(name, resetArguments, frames), PYTHON),
  ],
  Observation: ["What the environment answered.", ({ frames }) => renderJson(frames.at(-1).observation)],
  Tool: ["The action, as a tool for function calling.", ({ about }) => renderJson(about.tool)],
  Arguments: ["What reset was given. Put task in place of task_id to play your own.", renderArgumentsForm],
};

/** Returns a function that shows `{name, about, resetArguments, frames}` in `element`. */
export function createInspector(element, startWith) {
  const [tabs, caption, copy] = element.querySelector("header").children;
  const panel = element.querySelector(".panel");
  let chosen = "Prompt";
  let subject;
  let drawings = 0;

  async function draw() {
    const drawing = ++drawings;
    const [hint, drawPanel] = PANELS[chosen];
    const content = await Promise.resolve(drawPanel({ ...subject, startWith })).catch((error) => h("p.hint", error.message));
    if (drawing !== drawings) return;
    fill(panel, content);
    caption.textContent = hint;
    copy.textContent = "Copy";
    copy.hidden = !navigator.clipboard || !panel.querySelector(".listing");
    element.hidden = false;
  }

  segments(tabs, Object.keys(PANELS), (label) => {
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
    // Keep the visitor's unsent edits to the arguments while the same episode goes on.
    const keepsDraft = chosen === "Arguments" && latest.resetArguments === subject.resetArguments;
    subject = latest;
    if (!keepsDraft) draw();
  };
}
