// Put the page together: choose an environment and a task, and keep every panel up with the episode.

import { fill, h, segments } from "./dom.js";
import { inspector } from "./inspector.js";
import { Player } from "./player.js";
import { drawScoreboard } from "./scoreboard.js";
import { NeedsToken, rememberedToken, request, useToken } from "./server.js";

const DIFFICULTIES = ["easy", "normal", "hard", "expert"];
const HUES = [265, 50, 190, 310, 235];
const TRAINING_TASKS = 10000;
const CHOOSING_ARGUMENTS = ["task", "task_id", "snapshot", "seed", "index"];

const $ = (id) => document.getElementById(id);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const notify = (message = "") => ($("notice").textContent = sentence(message));
const randomIndex = () => Math.floor(Math.random() * TRAINING_TASKS);

let envs = [];
/** The chosen environment: its name, about, makeView, player and view. */
let chosen = null;
let difficulty = DIFFICULTIES[0];
let pressDifficulty;
let inspect;
let demonstrationsSeen = 0;

export async function main() {
  setUpTheme();
  envs = await listEnvs().catch((error) => notify(error.message) && []);
  if (!envs.length) return;
  fill($("envs"), envs.map(envCard));
  inspect = inspector($("inspector"));
  pressDifficulty = segments($("difficulties"), DIFFICULTIES, (label) => {
    difficulty = label;
    newTask();
  });
  $("new").onclick = $("next").onclick = () => newTask();
  $("restart").onclick = () => (chosen.player.episode ? chosen.player.start(chosen.player.episode.arguments) : newTask());
  $("reference").onclick = () => {
    const ids = chosen.about.demonstrations[difficulty];
    chosen.player.watchReference(argumentsFor(ids[demonstrationsSeen++ % ids.length]));
  };
  $("model").onclick = () => chosen.player.watchModel(argumentsFor(chosen.player.episode?.arguments.task_id ?? drawnTaskId()));
  window.onhashchange = followAddress;
  followAddress();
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

async function listEnvs() {
  for (let tries = 0; ; tries++) {
    try {
      const listed = await request("envs");
      $("unlock").hidden = true;
      notify();
      return listed;
    } catch (error) {
      if (!(error instanceof NeedsToken)) throw error;
      if (!$("unlock").hidden) notify(error.message);
      useToken((!tries && rememberedToken()) || (await askForToken()));
    }
  }
}

function askForToken() {
  const { token } = $("unlock").elements;
  $("unlock").hidden = false;
  token.select();
  return new Promise((resolve) => {
    $("unlock").onsubmit = (event) => {
      event.preventDefault();
      resolve(token.value.trim());
    };
  });
}

function envCard(env, position) {
  env.hue = HUES[position % HUES.length];
  const onclick = () => (env.available ? choose(env) : notify(`Unavailable on this server: ${env.reason}`));
  const about = env.available ? env.description.replace(/\.$/, "") : "Unavailable on this server";
  env.card = h("button.env", { onclick, "aria-disabled": !env.available }, h("b", env.name), h("span", about));
  env.card.style.setProperty("--hue", env.hue);
  return env.card;
}

/** The address ends in `#NAME` or `#TASK_ID`, so a task can be shared as a link. */
function followAddress() {
  const wanted = location.hash.slice(1);
  const named = (name) => envs.find((env) => env.available && env.name === name);
  const linked = named(wanted.split("/")[0]);
  const env = linked ?? named(document.documentElement.dataset.env) ?? envs.find((one) => one.available);
  choose(env, linked && wanted.includes("/") ? wanted : undefined);
}

async function choose({ name, hue, card }, taskId) {
  chosen?.player?.stop();
  const env = (chosen = { name });
  for (const other of envs) other.card.setAttribute("aria-pressed", other.card === card);
  document.body.style.setProperty("--hue", hue);
  document.title = `${name} · truegym playground`;
  $("toolbar").inert = $("play").inert = true;
  try {
    env.about = await request(`${name}/playground`);
    env.makeView = await loadView(env);
  } catch (error) {
    return notify(error.message);
  }
  if (env !== chosen) return;
  env.player = new Player(name, { opened, advanced, waited, failed: (error) => notify(error.message) });
  $("model").hidden = !env.about.model;
  $("model").title = env.about.model ?? "";
  $("toolbar").hidden = $("play").hidden = $("toolbar").inert = $("play").inert = false;
  $("outcome").hidden = $("inspector").hidden = true;
  for (const id of ["view", "task-id", "refusal", "scoreboard"]) fill($(id));
  newTask(taskId);
}

async function loadView({ name, about }) {
  const href = new URL(`views/${name}.css`, import.meta.url).href;
  if (about.has_style && ![...document.styleSheets].some((sheet) => sheet.href === href)) {
    await new Promise((onload) => document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: onload })));
  }
  return (await import(about.has_view ? `./views/${name}.js` : "./schema_view.js")).default;
}

const drawnTaskId = () => `${chosen.name}/train/${difficulty}/${randomIndex()}`;
const argumentsFor = (task_id) => ({ task_id, ...chosen.about.arguments });
const newTask = (taskId = drawnTaskId()) => chosen.player.start(argumentsFor(taskId));

function startWith(text) {
  let given;
  try {
    given = JSON.parse(text);
  } catch (error) {
    return notify(`the arguments are not JSON: ${error.message}`);
  }
  if (given?.constructor !== Object) return notify("the arguments must be a JSON object");
  // Without a seed, a restart and the Python would each draw another task.
  const isPinned = CHOOSING_ARGUMENTS.some((name) => name in given);
  chosen.player.start(isPinned ? given : { ...given, seed: randomIndex() });
}

function opened({ frames: [{ observation }] }) {
  const { player, about, name } = chosen;
  const { episode } = player;
  chosen.view = chosen.makeView({ about, act: async (action) => player.episode === episode && player.act(action) });
  fill($("view"), chosen.view.element);
  $("view").dataset.env = name;
  $("task-id").textContent = observation.task_id;
  const [, split, level] = observation.task_id.split("/");
  if (DIFFICULTIES.includes(level)) pressDifficulty((difficulty = level));
  history.replaceState(null, "", `#${split !== "own" && level ? observation.task_id : name}`);
}

function advanced(episode) {
  const { name, about, view } = chosen;
  const frame = episode.frames.at(-1);
  const { done, success, score, step_count, error } = frame.observation;
  $("view").disabled = done || episode.who !== "you";
  $("refusal").textContent = error ?? "";
  $("outcome").hidden = !done;
  $("outcome").className = success ? "solved" : "unsolved";
  const steps = `${step_count} ${step_count === 1 ? "step" : "steps"}`;
  const verdict = success ? `Solved by ${episode.who} in ${steps}` : step_count ? "Not solved" : "Nothing to do";
  $("outcome").firstElementChild.textContent = `${verdict}. Score ${score.toFixed(3)}`;
  view.show(frame);
  drawScoreboard($("scoreboard"), episode, view.summarise);
  $("inspector").hidden = false;
  inspect({ name, about, episode, startWith });
  if (done && episode.who === "you") $("next").focus();
}

function waited() {
  const { waiting, canAct } = chosen.player;
  if (waiting) notify();
  $("stage").setAttribute("aria-busy", Boolean(waiting));
  $("status").textContent = waiting ? `${waiting}…` : canAct ? "Your turn" : "";
}
