// The score, and what each step added to it.

import { fill, h } from "./dom.js";

const MAX_SUMMARY = 160;

const signed = (reward) => `${reward > 0 ? "+" : reward < 0 ? "−" : ""}${Math.abs(reward).toFixed(3)}`;

const plainSummary = (action) =>
  Object.values(action)
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
    .join(" ");

export function drawScoreboard(element, { frames }, summarise = plainSummary) {
  const { score, step_count, max_steps } = frames.at(-1).observation;
  const rows = frames.slice(1).map((frame) => stepRow(frame, summarise));
  const list = h("ol.steps", { tabIndex: 0, "aria-label": "Steps" }, rows);
  fill(
    element,
    h("h3", "Score"),
    h("div.total", h("output", { id: "score" }, score.toFixed(3)), h("span", `step ${step_count} of ${max_steps}`)),
    chart(frames),
    rows.length ? list : h("p.hint", "Each step's reward appears here. The rewards add up to the score."),
    h("p.hint.rule", "Progress earns up to 0.5. A solution earns 0.8, and up to 1 for quality."),
  );
  list.scrollTop = list.scrollHeight;
}

function chart(frames) {
  const bars = frames
    .filter((frame) => frame.action)
    .map(({ observation: { score, success } }) => {
      const bar = h(success ? "i.solved" : "i");
      bar.style.height = `${score * 100}%`;
      return bar;
    });
  return h("div.chart", { "aria-hidden": true }, h("span.at-solved", "solved"), h("span.at-half", "0.5"), h("div", bars));
}

function stepRow({ action, reply, observation: { reward, error, step_count } }, summarise) {
  const trend = reward > 0 ? ".up" : reward < 0 ? ".down" : "";
  return h(
    "li",
    h("span.number", action ? step_count : "–"),
    h("code", action ? summarise(action).slice(0, MAX_SUMMARY) : "no action"),
    h(`b${trend}`, signed(reward ?? 0)),
    error && h("p.refused", error),
    reply && h("details", h("summary", "The model's reply"), h("pre", reply)),
  );
}
