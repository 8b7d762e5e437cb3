// Show one environment's episodes, at the latest step or at one that the visitor picked from the score.

import { $, fill, notify } from "./dom.js";
import { Player } from "./player.js";
import { scoreText, scoreboard } from "./scoreboard.js";

function verdict(who, { success, step_count: steps }) {
  if (success) return `Solved by ${who} in ${steps} ${steps === 1 ? "step" : "steps"}`;
  return steps ? "Not solved" : "Nothing to do";
}

/** Gives the environment's player. `began` hears of each new task's id. */
export function stage({ name, about, makeView, inspect, began }) {
  const player = new Player(name, { opened, advanced, waited, failed: (error) => notify(error.message) });
  let view;
  let board;
  /** The position of the earlier frame on show, or null. */
  let picked = null;

  for (const id of ["view", "task-id", "glance", "refusal", "scoreboard"]) fill($(id));
  $("view").dataset.view = name;
  $("inspector").hidden = true;
  $("latest").onclick = () => pick(player.episode.frames.length - 1);

  function opened(episode) {
    const { task_id } = episode.frames[0].observation;
    view = makeView({ about, act: async (action) => player.episode === episode && player.act(action) });
    board = scoreboard($("scoreboard"), pick, view.summarise);
    picked = null;
    fill($("view"), view.element);
    $("task-id").textContent = task_id;
    began(task_id);
  }

  function advanced({ frames }) {
    const frame = frames.at(-1);
    const typing = $("view").querySelector(":focus-visible");
    board.add(frame);
    draw();
    view.show(frame);
    if (typing && (!typing.isConnected || typing.disabled)) view.focus?.();
  }

  function pick(position) {
    const { frames } = player.episode;
    picked = position < frames.length - 1 ? position : null;
    // A view may remember its past, so an earlier step is shown by a new one that is led up to it.
    const shown = picked === null ? view : makeView({ about, act: async () => {} });
    fill($("view"), shown.element);
    draw();
    if (shown !== view) frames.slice(0, position + 1).forEach((frame) => shown.show(frame));
  }

  function draw() {
    const { episode } = player;
    const position = picked ?? episode.frames.length - 1;
    const { observation } = episode.frames[position];
    $("view").disabled = picked !== null || observation.done || episode.who !== "you";
    $("refusal").textContent = observation.error ?? "";
    $("glance").textContent = scoreText(observation.score);
    board.point(position, observation);
    inspect({ name, about, resetArguments: episode.arguments, frames: episode.frames.slice(0, position + 1) });
    drawStatus();
  }

  function status() {
    const { waiting, episode } = player;
    const latest = episode?.frames.at(-1).observation;
    if (picked !== null) return ["past", `Looking back at step ${episode.frames[picked].observation.step_count}`];
    if (waiting) return ["busy", `${waiting}…`];
    if (latest?.done) return [latest.success ? "solved" : "unsolved", verdict(episode.who, latest)];
    return player.canAct ? ["ready", "Your turn"] : ["stopped", "Stopped"];
  }

  function drawStatus() {
    const [state, words] = status();
    $("stage").dataset.state = state;
    $("stage").setAttribute("aria-busy", Boolean(player.waiting));
    $("status").textContent = words;
    $("latest").hidden = state !== "past";
    $("next").hidden = !["solved", "unsolved"].includes(state);
  }

  function waited() {
    if (player.waiting) notify();
    drawStatus();
    // The view is disabled at the end, which would leave a keyboard nowhere.
    if (!$("next").hidden && player.episode.who === "you" && !$("inspector").matches(":focus-within")) $("next").focus();
  }

  return player;
}
