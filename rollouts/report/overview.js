// The figures: a card for each run, the results, the charts, the paired comparison and the failures.

const several = runs.length > 1;
const DIFFICULTIES = ["easy", "normal", "hard", "expert", "own"];
const scored = episodes.filter((episode) => episode.ending !== "nothing_to_do");
const envNames = [...new Set(runs.flatMap((run) => run.info.settings.envs))];
const runName = (run) => el("span", { class: "run" }, swatch(run), runs[run].name);
const figure = (value, label) => el("div", { class: "figure" }, el("b", {}, value), label);

function runCard({ info, rows, planned }, run) {
  const own = scored.filter((episode) => episode.run === run);
  const mean = (value) => (own.length ? sum(own, value) / own.length : null);
  const failed = sum(rows, (row) => row.failed);
  const idle = sum(rows, (row) => row.nothing_to_do);
  const missing = planned - own.length - failed - idle;
  const { settings } = info;
  const source = info.own_tasks_digest ? "own tasks" : `${settings.split} split`;
  return el(
    "div", { class: "panel card" },
    el("h3", {}, runName(run)),
    el("div", { class: "figures" },
      figure(decimal(mean((episode) => episode.score)), "mean score"),
      figure(percent(mean((episode) => episode.success)), "solved"),
      figure(whole(own.length), "episodes"),
    ),
    el("p", { class: "note" },
      `${source} · ${counted(sum(rows, (row) => row.tasks), "task")} × ${counted(settings.rollouts, "rollout")}`,
      ` · ${info.started.slice(0, 10)}`,
      idle > 0 && ` · ${whole(idle)} with nothing to do`,
    ),
    failed > 0 && el("p", { class: "warning" }, `${counted(failed, "episode")} failed, and count in no figure.`),
    missing > 0 && el("p", { class: "warning" }, `Unfinished: ${counted(missing, "episode")} still to play.`),
    el("details", {}, el("summary", {}, "Settings"), el("pre", {}, JSON.stringify(info, null, 2))),
  );
}

function estimate(value, format) {
  if (!value) return el("b", {}, "–");
  return [el("b", {}, format(value.mean)), el("small", {}, `${format(value.low)} to ${format(value.high)}`)];
}

// Rows of all runs, grouped by environment and difficulty. A column is [title, cell, class].
function groupedTable(field, columns) {
  const rank = (row) => envNames.indexOf(row.env) * DIFFICULTIES.length + DIFFICULTIES.indexOf(row.difficulty);
  const rows = runs.flatMap((each, run) => each[field].map((row) => ({ ...row, run })));
  rows.sort((a, b) => rank(a) - rank(b));
  const shown = [several && ["Run", (row) => runName(row.run), "left"], ...columns].filter(Boolean);
  const line = (row, place) => {
    const opens = place === 0 || rank(rows[place - 1]) !== rank(row);
    return el("tr", { class: opens ? "opens" : "" },
      el("th", { class: "left", scope: "row" }, opens && [row.env, el("small", {}, row.difficulty)]),
      shown.map(([, cell, kind = ""]) => el("td", { class: kind }, cell(row))),
    );
  };
  const titles = [["Environment", null, "left"], ...shown].map(([title, , kind = ""]) => el("th", { class: kind }, title));
  const table = el("table", {}, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, rows.map(line)));
  return el("div", { class: "panel scrolls" }, table);
}

function results() {
  const ks = new Set(runs.map((run) => run.info.settings.rollouts).filter((k) => k > 1));
  const k = ks.size && Math.min(...ks);
  const any = (field) => runs.some((run) => run.rows.some((row) => row[field]));
  return groupedTable("rows", [
    ["Score, from 0 to 1", (row) => row.score && intervalBar(row.score, row.run), "chart"],
    ["Score", (row) => estimate(row.score, decimal), "estimate"],
    ["Solved", (row) => estimate(row.success, percent), "estimate"],
    k && [`pass@${k}`, (row) => estimate(row.pass_at[k], percent), "estimate"],
    ["Episodes", (row) => whole(row.episodes)],
    ["Steps", (row) => orDash((steps) => steps.toFixed(1))(row.steps)],
    any("prompt_tokens") && ["Tokens in", (row) => whole(row.prompt_tokens || null)],
    any("prompt_tokens") && ["Out", (row) => whole(row.completion_tokens || null)],
    any("unparsed") && ["Not parsed", (row) => percent(row.unparsed)],
    k && [
      el("abbr", { title: "Tasks whose rollouts all scored the same: they teach GRPO nothing" }, "Same score"),
      (row) => percent(row.same_score_groups),
    ],
    any("failed") && ["Failed", (row) => whole(row.failed)],
  ]);
}

function drawCharts(env) {
  const included = (item) => !env || item.env === env;
  const own = scored.filter(included);
  const card = (title, note, chart) =>
    chart && el("div", { class: "panel card" }, el("h3", {}, title), el("p", { class: "note" }, note), chart);
  show($("plots"),
    card("Scores", "Share of episodes. Any solution scores 0.8 or more.", scoreHistogram(own)),
    card("Steps to a solution", "Share of episodes solved within so many steps.", solvedWithin(own)),
    card("pass@k", "Chance that one of k rollouts succeeds.", passAtK(included)),
  );
}

function versus() {
  const reach = Math.max(0.05, ...runs.flatMap((run) => run.versus.flatMap(({ score }) => [-score.low, score.high])));
  const verdict = ({ score }) => (score.low > 0 ? "better" : score.high < 0 ? "worse" : "unclear");
  return [
    el("p", { class: "note" }, `Each run less ${runs[0].name}, task by task. It is unclear while the interval holds 0.`),
    groupedTable("versus", [
      [`Difference, within ±${decimal(reach)}`, (row) => intervalBar(row.score, row.run, -reach, reach), "chart"],
      ["Score", (row) => estimate(row.score, signed(decimal)), "estimate"],
      ["Solved", (row) => estimate(row.success, signed(percent)), "estimate"],
      ["Tasks up / same / down", (row) => `${row.better} / ${row.tasks - row.better - row.worse} / ${row.worse}`],
      ["Verdict", (row) => el("span", { class: `badge ${verdict(row)}` }, verdict(row))],
    ]),
  ];
}

// Where a run was not played on the baseline's terms.
function unlikeTerms({ name, info }) {
  const baseline = runs[0].info;
  const changed = Object.keys(info.env_versions).filter(
    (env) => env in baseline.env_versions && baseline.env_versions[env] !== info.env_versions[env],
  );
  const differs = (setting) => JSON.stringify(info.settings[setting]) !== JSON.stringify(baseline.settings[setting]);
  return [
    ...changed.map((env) => `${name} played another version of ${env}, so its scores are not compared. Repeat the older run's eval command to regrade it.`),
    differs("max_steps") && `${name} had another step limit.`,
    differs("options") && `${name} had other reset options.`,
  ].filter(Boolean);
}

function choice(label, all, options, changed) {
  const entries = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return el("select", { "aria-label": label, change: ({ target }) => changed(target.value) },
    [["", all], ...entries].map(([value, text]) => el("option", { value }, text)),
  );
}

show($("runs"), runs.map(runCard));
$("results").append(results());
show($("charts"),
  el("div", { class: "heading" },
    el("h2", {}, "Charts"),
    several && runs.map((_, run) => runName(run)),
    envNames.length > 1 && choice("Environment of the charts", "All environments", envNames, drawCharts),
  ),
  el("div", { id: "plots", class: "cards" }),
);
drawCharts("");

$("versus").hidden = !several;
if (runs.some((run) => run.versus.length)) $("versus").append(...versus());
else $("versus").append(el("p", { class: "note" }, `No other run played a task of ${runs[0].name}.`));
$("versus").append(...runs.slice(1).flatMap(unlikeTerms).map((text) => el("p", { class: "warning" }, text)));

const causes = runs.flatMap(({ failures }, run) =>
  failures.map(([cause, times]) => el("li", {}, runName(run), el("b", {}, `${whole(times)} ×`), el("code", {}, cause))),
);
$("failures").hidden = !causes.length;
$("failures").append(el("ul", { class: "panel" }, causes));
