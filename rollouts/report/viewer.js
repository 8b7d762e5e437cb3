// One episode, step by step.

const OUTCOMES = { solved: "solved", partial: "partly solved", zero: "no progress", idle: "nothing to do" };

function outcomeOf({ success, score, ending }) {
  if (ending === "nothing_to_do") return "idle";
  return success ? "solved" : score > 0 ? "partial" : "zero";
}

// `click` is where the agent, having seen this picture, put the pointer.
function pictureView({ id, size, absent }, click) {
  if (absent) return el("p", { class: "note" }, absent);
  const [width, height] = size;
  const source = `data:image/webp;base64,${$(id).textContent}`;
  const place = click && `left:${(100 * click.pointer[0]) / width}%;top:${(100 * click.pointer[1]) / height}%`;
  return el("figure", {},
    el("div", { class: "screen" },
      el("img", { src: source, width, height, alt: "The screen", decoding: "async" }),
      click && el("span", { class: "click", style: place }),
    ),
    click && el("figcaption", {}, `The ring marks where step ${click.step} points: ${click.pointer.join(", ")}.`),
  );
}

function seenView(seen, textBefore, click) {
  return [seen.text && textBlock(seen.text, textBefore), seen.pictures.map((picture) => pictureView(picture, click))];
}

function actionView(fields, before = []) {
  const earlier = new Map(before);
  const isLong = ([, text]) => text.includes("\n") || text.length > 90;
  const chip = ([name, text]) => el("span", { class: "field" }, el("small", {}, name), el("code", {}, text || '""'));
  return el("div", { class: "action" },
    fields.filter((field) => !isLong(field)).map(chip),
    fields.filter(isLong).map(([name, text]) =>
      el("div", { class: "long" }, el("small", {}, name), textBlock(text, earlier.get(name))),
    ),
  );
}

function turnViews({ opening, turns }) {
  const steps = turns.filter((turn) => turn.action);
  const clickOf = (place) => {
    const [pointer, before] = [steps[place]?.pointer, steps[place - 1]?.pointer ?? [0, 0]];
    return Array.isArray(pointer) && String(pointer) !== String(before) && { pointer, step: place + 1 };
  };
  const item = (kind, title, ...body) => el("li", { class: kind }, el("h4", {}, title), ...body);
  const stepView = (turn, place) => {
    const before = steps[place - 1];
    const trend = turn.reward > 0 ? "better" : turn.reward < 0 ? "worse" : "unclear";
    const title = [
      `Step ${place + 1}`,
      el("span", { class: `badge ${trend}` }, `reward ${signed(decimal)(turn.reward)}`),
      turn.error && el("span", { class: "badge worse" }, "refused"),
      el("small", {}, `score ${decimal(turn.score)}`),
    ];
    return item(trend, title,
      turn.said && el("blockquote", {}, turn.said),
      actionView(turn.action, before?.action),
      ...seenView(turn.seen, (before?.seen ?? opening).text, clickOf(place + 1)),
    );
  };
  const missView = ({ said, seen }) =>
    item("worse", "A reply with no action", el("blockquote", {}, said), el("p", { class: "warning" }, seen.text));
  return [
    item("", "The task", ...seenView(opening, "", clickOf(0))),
    ...turns.map((turn) => (turn.action ? stepView(turn, steps.indexOf(turn)) : missView(turn))),
  ];
}

function episodeView(episode, detail, open) {
  const [tokensIn, tokensOut] = detail.tokens;
  const siblings = episodes.filter((other) => other.task === episode.task && other.env === episode.env);
  siblings.sort((a, b) => a.run - b.run || a.rollout - b.rollout);
  const link = (other) =>
    el("button",
      { click: () => open(other), "aria-pressed": other === episode, title: `${runs[other.run].name}, rollout ${other.rollout}` },
      swatch(other.run), decimal(other.score),
    );
  return [
    el("h3", {}, episode.task, el("span", { class: `badge ${outcomeOf(episode)}` }, OUTCOMES[outcomeOf(episode)])),
    el("p", { class: "note" },
      `${runs[episode.run].name} · rollout ${episode.rollout} · score ${decimal(episode.score)}`,
      ` · ${counted(episode.steps, "step")}`,
      tokensIn > 0 && ` · ${whole(tokensIn)} tokens in, ${whole(tokensOut)} out`,
      episode.ending === "agent_stopped" && " · the agent stopped before the end",
    ),
    siblings.length > 1 && el("div", { class: "siblings" }, el("small", {}, "This task"), siblings.slice(0, 64).map(link)),
    el("details", {}, el("summary", {}, "System prompt"), el("pre", {}, detail.system)),
    el("ol", { class: "turns" }, turnViews(detail)),
  ];
}
