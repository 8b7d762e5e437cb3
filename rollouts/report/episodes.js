// The list of episodes: filtered, sorted and shown a page at a time, so that its length costs nothing.

const PAGE_SIZE = 100;
const ORDERS = {
  "": (a, b) => a.run - b.run || a.number - b.number,
  "Lowest score first": (a, b) => a.score - b.score,
  "Highest score first": (a, b) => b.score - a.score,
  "Most steps first": (a, b) => b.steps - a.steps,
};
const wanted = { run: "", env: "", difficulty: "", outcome: "", task: "", order: "" };
let matching = [];
let page = 0;
let chosen = null;

function matches(episode) {
  const { run, env, difficulty, outcome, task } = wanted;
  return (
    (!run || episode.run === Number(run)) &&
    (!env || episode.env === env) &&
    (!difficulty || episode.difficulty === difficulty) &&
    (!outcome || (outcome === "unparsed" ? episode.unparsed > 0 : outcomeOf(episode) === outcome)) &&
    episode.task.toLowerCase().includes(task.trim().toLowerCase())
  );
}

function drawList() {
  const first = page * PAGE_SIZE;
  const shown = matching.slice(first, first + PAGE_SIZE);
  const row = (episode) =>
    el("div", { role: "option", "aria-selected": episode === chosen, click: () => open(episode) },
      several && swatch(episode.run),
      el("span", { class: "task", title: episode.task }, episode.task),
      runs[episode.run].info.settings.rollouts > 1 && el("small", {}, `#${episode.rollout}`),
      el("small", { class: "steps" }, counted(episode.steps, "step")),
      el("span", { class: `badge ${outcomeOf(episode)}` }, decimal(episode.score)),
    );
  const turner = (label, target) => {
    const button = el("button", { click: () => ((page = target), drawList(), $("list").scrollTo(0, 0)) }, label);
    button.disabled = target < 0 || target * PAGE_SIZE >= matching.length;
    return button;
  };
  const range = shown.length ? `${whole(first + 1)}–${whole(first + shown.length)} of ${whole(matching.length)}` : "None";
  show($("list"), shown.map(row));
  show($("pager"), turner("Previous", page - 1), el("span", { role: "status" }, range), turner("Next", page + 1));
}

async function open(episode, remember = true) {
  chosen = episode;
  if (matching.includes(episode)) page = Math.floor(matching.indexOf(episode) / PAGE_SIZE);
  drawList();
  if (!episode) return show($("viewer"), el("p", { class: "note" }, "No episode matches."));
  if (remember) history.replaceState(null, "", `#episode-${episode.place}`);
  const chunk = await unpack(`chunk-${Math.floor(episode.place / chunkSize)}`);
  if (episode !== chosen) return;
  show($("viewer"), episodeView(episode, chunk[episode.place % chunkSize], open));
  $("viewer").scrollTo(0, 0);
}

function refilter() {
  matching = episodes.filter(matches).sort(ORDERS[""]).sort(ORDERS[wanted.order]);
  page = 0;
  $("list").scrollTo(0, 0);
  return open(matching[0], false);
}

const filterBy = (name) => (value) => ((wanted[name] = value), refilter());
const levels = DIFFICULTIES.filter((level) => episodes.some((episode) => episode.difficulty === level));
const search = { type: "search", placeholder: "Find a task", "aria-label": "Find a task" };
show($("filters"),
  el("input", { ...search, input: ({ target }) => filterBy("task")(target.value) }),
  several && choice("Run", "All runs", runs.map((run, place) => [place, run.name]), filterBy("run")),
  envNames.length > 1 && choice("Environment", "All environments", envNames, filterBy("env")),
  levels.length > 1 && choice("Difficulty", "All difficulties", levels, filterBy("difficulty")),
  choice("Outcome", "All outcomes", [...Object.entries(OUTCOMES), ["unparsed", "with a reply not parsed"]], filterBy("outcome")),
  choice("Order", "In order", Object.keys(ORDERS).slice(1), filterBy("order")),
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
