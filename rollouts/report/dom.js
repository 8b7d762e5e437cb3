// Build elements, format numbers, and unpack the page's data. Strings only ever become text nodes.

const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (node, ...children) => (node.replaceChildren(), fill(node, {}, children));

const orDash = (format) => (value) => (value == null ? "–" : format(value));
const percent = orDash((value) => `${Math.round(value * 100)}%`);
const decimal = orDash((value) => value.toFixed(2));
const formatInteger = orDash((value) => Math.round(value).toLocaleString("en"));
const withSign = (format) => (value) => (value < 0 ? "−" : "+") + format(Math.abs(value));
const formatCount = (count, noun) => `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

const runColour = (run) => `var(--run-${run % 6})`;
const swatch = (run) => el("span", { class: "swatch", style: `background:${runColour(run)}` });

async function unpack(id) {
  const bytes = Uint8Array.from(atob($(id).textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { runs, index, chunkSize } = await unpack("overview");
const episodes = index.map(
  ([run, number, env, difficulty, task, rollout, score, success, ending, steps, unparsed], place) => (
    { place, run, number, env, difficulty, task, rollout, score, success, ending, steps, unparsed }
  ),
);
