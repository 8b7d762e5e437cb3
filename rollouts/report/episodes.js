// The list of episodes: filtered, sorted and shown a page at a time, so that a long list stays fast.

const PAGE_SIZE = 100;
const ORDERS = {
  "": (a, b) => a.run - b.run || a.number - b.number,
  "Lowest score first": (a, b) => a.score - b.score,
  "Highest score first": (a, b) => b.score - a.score,
  "Most steps first": (a, b) => b.steps - a.steps,
};
const filters = { run: "", env: "", difficulty: "", outcome: "", task: "", order: "" };
let matching = [];
let page = 0;
let chosen = null;

function matchesFilters(episode) {
  const { run, env, difficulty, outcome, task } = filters;
  return (
    (!run || episode.run === Number(run)) &&
    (!env || episode.env === env) &&
    (!difficulty || episode.difficulty === difficulty) &&
    (!outcome || (outcome === "unparsed" ? episode.unparsed > 0 : classifyOutcome(episode) === outcome)) &&
    episode.task.toLowerCase().includes(task.trim().toLowerCase())
  );
}

function drawList() {
  const first = page * PAGE_SIZE;
  const shown = matching.slice(first, first + PAGE_SIZE);
  const row = (episode) =>
    el("div", { role: "option", "aria-selected": episode === chosen, click: () => open(episode) },
      hasManyRuns && swatch(episode.run),
      el("span", { class: "task", title: episode.task }, episode.task),
      runs[episode.run].info.settings.rollouts > 1 && el("small", {}, `#${episode.rollout}`),
      el("small", { class: "steps" }, formatCount(episode.steps, "step")),
      el("span", { class: `badge ${classifyOutcome(episode)}` }, decimal(episode.score)),
    );
  const renderPageButton = (label, target) => {
    const button = el("button", { click: () => ((page = target), drawList(), $("list").scrollTo(0, 0)) }, label);
    button.disabled = target < 0 || target * PAGE_SIZE >= matching.length;
    return button;
  };
  const range = shown.length ? `${formatInteger(first + 1)}–${formatInteger(first + shown.length)} of ${formatInteger(matching.length)}` : "None";
  show($("list"), shown.map(row));
  show($("pager"), renderPageButton("Previous", page - 1), el("span", { role: "status" }, range), renderPageButton("Next", page + 1));
}

async function open(episode, remember = true) {
  chosen = episode;
  if (matching.includes(episode)) page = Math.floor(matching.indexOf(episode) / PAGE_SIZE);
  drawList();
  if (!episode) return show($("viewer"), el("p", { class: "note" }, "No episode matches."));
  if (remember) history.replaceState(null, "", `#episode-${episode.place}`);
  const chunk = await unpack(`chunk-${Math.floor(episode.place / chunkSize)}`);
  if (episode !== chosen) return;
  show($("viewer"), renderEpisode(episode, chunk[episode.place % chunkSize], open));
  $("viewer").scrollTo(0, 0);
}

function refilter() {
  matching = episodes.filter(matchesFilters).sort(ORDERS[""]).sort(ORDERS[filters.order]);
  page = 0;
  $("list").scrollTo(0, 0);
  return open(matching[0], false);
}

const filterBy = (name) => (value) => ((filters[name] = value), refilter());
const levels = [...new Set(episodes.map((episode) => episode.difficulty))].sort(compareDifficulties).map((one) => [one, nameDifficulty(one)]);
const search = { type: "search", placeholder: "Find a task", "aria-label": "Find a task" };
show($("filters"),
  el("input", { ...search, input: ({ target }) => filterBy("task")(target.value) }),
  hasManyRuns && renderSelect("Run", "All runs", runs.map((run, place) => [place, run.name]), filterBy("run")),
  envNames.length > 1 && renderSelect("Environment", "All environments", envNames, filterBy("env")),
  levels.length > 1 && renderSelect("Difficulty", "All difficulties", levels, filterBy("difficulty")),
  renderSelect("Outcome", "All outcomes", [...Object.entries(OUTCOMES), ["unparsed", "with an unparsed reply"]], filterBy("outcome")),
  renderSelect("Order", "In order", Object.keys(ORDERS).slice(1), filterBy("order")),
);

$("list").addEventListener("keydown", (event) => {
  const next = matching[matching.indexOf(chosen) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  open(next);
  $("list").querySelector("[aria-selected=true]").scrollIntoView({ block: "nearest" });
});

await refilter();
const linked = episodes[location.hash.match(/^#episode-(\d+)$/)?.[1]];
if (linked) {
  await open(linked);
  $("episodes").scrollIntoView();
}
