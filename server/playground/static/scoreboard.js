// The score, and what each step added to it.

import { button, fill, h } from "./dom.js";
import { written } from "./json.js";

const MAX_SUMMARY = 160;
const DIGITS = 3;

export const formatScore = (score) => score.toFixed(DIGITS);

function renderReward(reward) {
  const rounded = Number((reward ?? 0).toFixed(DIGITS));
  const [style, sign] = rounded > 0 ? [".up", "+"] : rounded < 0 ? [".down", "−"] : ["", ""];
  return h(`b.reward${style}`, sign + formatScore(Math.abs(rounded)));
}

const summariseFields = (action) => Object.entries(action).map(([name, value]) => `${name}: ${written(value)}`).join(", ");

/** Create one episode's scoreboard in `element`. `pick` is called with the position of a frame that the visitor clicks. */
export function createScoreboard(element, pick, summarise = summariseFields) {
  const [total, count] = [h("output", { id: "score" }), h("span.hint")];
  const [bars, list] = [h("div"), h("ol.steps", { "aria-label": "Steps" })];
  const chart = h("div.chart", { "aria-hidden": true }, h("span.pass", "0.8 to solve"), h("span.half", "0.5"), bars);
  const hint = h("p.hint.rule", "Rewards add up to the score. Progress earns up to 0.5; a solution 0.8, and up to 1 for quality.");
  let before;
  fill(element, h("header", h("h3", "Score"), count), total, chart, list, hint);

  function renderRow({ action, reply, observation: { reward, error, step_count } }, position) {
    const summary = action ? summarise(action, before).slice(0, MAX_SUMMARY) : position ? "no action" : "start";
    const number = action || !position ? step_count : "–";
    return h(
      "li",
      button([h("span", number), h("code", { title: summary }, summary), position > 0 && renderReward(reward)], () => pick(position)),
      error && h("p.refused", error),
      reply && h("details", h("summary", "The model's reply"), h("pre", reply)),
    );
  }

  return {
    add(frame) {
      const bar = h(frame.observation.success ? "i.solved" : "i");
      bar.style.setProperty("--score", frame.observation.score);
      bars.append(bar);
      list.append(renderRow(frame, list.children.length));
      before = frame.observation;
    },
    select(position, { score, step_count, max_steps, success }) {
      total.value = formatScore(score);
      total.classList.toggle("solved", success);
      count.textContent = `step ${step_count} of ${max_steps}`;
      [...bars.children].forEach((bar, n) => bar.classList.toggle("later", n > position));
      [...list.children].forEach((item, n) => item.firstChild.setAttribute("aria-current", n === position));
      if (position === list.children.length - 1) list.scrollTop = list.scrollHeight;
    },
  };
}
