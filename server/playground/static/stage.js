// Show one environment's episodes, at the latest step or at one that the visitor picked from the score.

import { $, fill, notify } from "./dom.js";
import { Player } from "./player.js";
import { createScoreboard, formatScore } from "./scoreboard.js";

function describeOutcome(who, { success, step_count: steps }) {
  if (success) return `Solved by ${who} in ${steps} ${steps === 1 ? "step" : "steps"}`;
  return steps ? "Not solved" : "Nothing to do";
}

/** Returns the environment's player. `onTaskStarted` is called with each new task's id. */
export function createStage({ name, about, makeView, inspect, onTaskStarted }) {
  const player = new Player(name, { onOpen, onFrame, onWaitChange, onError: (error) => notify(error.message) });
  let view;
  let board;
  /** The position of the earlier frame that is shown, or null. */
  let picked = null;

  for (const id of ["view", "task-id", "glance", "refusal", "scoreboard"]) fill($(id));
  $("view").dataset.view = name;
  $("inspector").hidden = true;
  $("latest").onclick = () => pick(player.episode.frames.length - 1);

  function onOpen(episode) {
    const { task_id } = episode.frames[0].observation;
    view = makeView({ about, act: async (action) => player.episode === episode && player.act(action) });
    board = createScoreboard($("scoreboard"), pick, view.summarise);
    picked = null;
    fill($("view"), view.element);
    $("task-id").textContent = task_id;
    onTaskStarted(task_id);
  }

  function onFrame({ frames }) {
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
    // A view may keep state, so an earlier step is shown by replaying the frames up to it in a new view.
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
    $("glance").textContent = formatScore(observation.score);
    board.select(position, observation);
    inspect({ name, about, resetArguments: episode.arguments, frames: episode.frames.slice(0, position + 1) });
    drawStatus();
  }

  function describeStatus() {
    const { waiting, episode } = player;
    const latest = episode?.frames.at(-1).observation;
    if (picked !== null) return ["past", `Looking back at step ${episode.frames[picked].observation.step_count}`];
    if (waiting) return ["busy", `${waiting}…`];
    if (latest?.done) return [latest.success ? "solved" : "unsolved", describeOutcome(episode.who, latest)];
    return player.canAct ? ["ready", "Your turn"] : ["stopped", "Stopped"];
  }

  function drawStatus() {
    const [state, text] = describeStatus();
    $("stage").dataset.state = state;
    $("stage").setAttribute("aria-busy", Boolean(player.waiting));
    $("status").textContent = text;
    $("latest").hidden = state !== "past";
    $("next").hidden = !["solved", "unsolved"].includes(state);
  }

  function onWaitChange() {
    if (player.waiting) notify();
    drawStatus();
    // The view is disabled at the end, so move the keyboard's focus somewhere useful.
    if (!$("next").hidden && player.episode.who === "you" && !$("inspector").matches(":focus-within")) $("next").focus();
  }

  return player;
}
