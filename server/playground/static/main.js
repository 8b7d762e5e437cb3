// Put the page together: choose an environment, a task, and who plays it.

import { createDifficulty } from "./difficulty.js";
import { $, fill, h, notify } from "./dom.js";
import { createInspector } from "./inspector.js";
import { parseExactJson } from "./json.js";
import { request } from "./server.js";
import { createStage } from "./stage.js";
import { explainUnavailable } from "./unavailable.js";
import { requestWithToken } from "./unlock.js";

const TRAINING_TASKS = 10000;
const TASK_ARGUMENTS = ["task", "task_id", "seed", "index"];

const drawIndex = () => Math.floor(Math.random() * TRAINING_TASKS);

let envs = [];
/** The chosen environment: its name, about and player. */
let chosen = null;
let difficulty;
let inspect;
let demonstrationsSeen = 0;

export async function main() {
  setUpTheme();
  try {
    envs = await requestWithToken("envs");
  } catch (error) {
    return notify(error.message);
  }
  fill($("envs"), envs.map(renderEnvCard));
  if (!envs.some((env) => env.available)) return explainUnavailable(envs);
  inspect = createInspector($("inspector"), startWith);
  difficulty = createDifficulty($("difficulties"), () => startNewTask());
  $("new").onclick = $("next").onclick = () => startNewTask();
  $("restart").onclick = () => (chosen.player.episode ? chosen.player.start(chosen.player.episode.arguments) : startNewTask());
  $("reference").onclick = () => {
    const ids = chosen.about.demonstrations[difficulty.value];
    chosen.player.watchReference(buildArguments(ids[demonstrationsSeen++ % ids.length]));
  };
  $("model").onclick = () => chosen.player.watchModel(buildArguments(chosen.builtInTask ?? drawTaskId()));
  window.onhashchange = followUrlHash;
  followUrlHash();
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  // Hugging Face tells a Space its visitor's theme in the query.
  dataset.theme = new URLSearchParams(location.search).get("__theme") ?? "";
  $("theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const now = ["light", "dark"].includes(dataset.theme) ? dataset.theme : system;
    dataset.theme = now === "dark" ? "light" : "dark";
  };
}

function renderEnvCard({ name, available, reason, description }) {
  const onclick = () => (available ? choose(name) : notify(`${name} is unavailable on this server: ${reason}`));
  const about = available ? description.replace(/\.$/, "") : "Unavailable on this server";
  return h("button.env", { onclick, "data-env": name, "aria-disabled": !available }, h("i"), h("b", name), h("span", about));
}

/** The address ends in `#NAME` or `#TASK_ID`, so a task can be shared as a link. */
function followUrlHash() {
  const wanted = location.hash.slice(1);
  const names = envs.filter((env) => env.available).map((env) => env.name);
  const linked = wanted.split("/")[0];
  const name = [linked, document.documentElement.dataset.opens].find((one) => names.includes(one)) ?? names[0];
  choose(name, name === linked && wanted.includes("/") ? wanted : undefined);
}

async function choose(name, taskId) {
  chosen?.player?.stop();
  const env = (chosen = { name });
  for (const card of $("envs").children) card.setAttribute("aria-pressed", card.dataset.env === name);
  document.body.dataset.env = name;
  document.title = `${name} · truegym playground`;
  $("toolbar").inert = $("play").inert = true;
  try {
    const about = (env.about = await request(`${name}/playground`));
    const { default: makeView } = await import(about.has_view ? `./views/${name}.js` : "./schema_view.js");
    if (env !== chosen) return;
    env.player = createStage({ name, about, makeView, inspect, onTaskStarted });
  } catch (error) {
    return env === chosen && notify(error.message);
  }
  difficulty.setTopLevel(env.about.top_level);
  $("model").hidden = !env.about.model;
  $("model").title = env.about.model ?? "";
  $("toolbar").hidden = $("play").hidden = $("toolbar").inert = $("play").inert = false;
  startNewTask(taskId);
}

function onTaskStarted(taskId) {
  const level = taskId.split("/")[2];
  chosen.builtInTask = difficulty.has(level) ? taskId : null;
  if (chosen.builtInTask) difficulty.show(level);
  history.replaceState(null, "", `#${chosen.builtInTask ?? chosen.name}`);
}

const drawTaskId = () => `${chosen.name}/train/${difficulty.value}/${drawIndex()}`;
const buildArguments = (task_id) => ({ task_id, ...chosen.about.arguments });
const startNewTask = (taskId = drawTaskId()) => chosen.player.start(buildArguments(taskId));

function startWith(text) {
  let given;
  try {
    given = parseExactJson(text);
  } catch (error) {
    return notify(`the arguments are not JSON: ${error.message}`);
  }
  if (given?.constructor !== Object) return notify("the arguments must be a JSON object");
  if (given.snapshot) return chosen.player.start(given);
  // Add a seed and ask for a fresh start, so that Restart and the Python panel replay this same episode.
  const seed = TASK_ARGUMENTS.some((name) => given[name] != null) ? {} : { seed: drawIndex() };
  chosen.player.start({ ...chosen.about.arguments, ...given, ...seed });
}
