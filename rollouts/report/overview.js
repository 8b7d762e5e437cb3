// The overview: a card for each run, the results, the charts, the paired comparison and the failures.

const hasManyRuns = runs.length > 1;
const LEVELS = { easy: 1, normal: 2, hard: 3, expert: 4, own: 1000 };
const compareDifficulties = (a, b) => (LEVELS[a] ?? a) - (LEVELS[b] ?? b);
const nameDifficulty = (difficulty) => (difficulty in LEVELS ? difficulty : `level ${difficulty}`);
const scored = episodes.filter((episode) => episode.ending !== "nothing_to_do");
const envNames = [...new Set(runs.flatMap((run) => run.info.settings.envs))];
const runName = (run) => el("span", { class: "run" }, swatch(run), runs[run].name);
const figure = (value, label) => el("div", { class: "figure" }, el("b", {}, value), label);

function renderRunCard({ info, rows, planned }, run) {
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
      figure(formatInteger(own.length), "episodes"),
    ),
    el("p", { class: "note" },
      `${source} · ${formatCount(sum(rows, (row) => row.tasks), "task")} × ${formatCount(settings.rollouts, "rollout")}`,
      ` · ${info.started.slice(0, 10)}`,
      idle > 0 && ` · ${formatInteger(idle)} with nothing to do`,
    ),
    failed > 0 && el("p", { class: "warning" }, `${formatCount(failed, "episode")} failed; failures are left out of the results.`),
    missing > 0 && el("p", { class: "warning" }, `Unfinished: ${formatCount(missing, "episode")} still to play.`),
    el("details", {}, el("summary", {}, "Settings"), el("pre", {}, JSON.stringify(info, null, 2))),
  );
}

function renderEstimate(value, format) {
  if (!value) return el("b", {}, "–");
  return [el("b", {}, format(value.mean)), el("small", {}, `${format(value.low)} to ${format(value.high)}`)];
}

// Rows of all runs, grouped by environment and difficulty. A column is [title, cell, class].
function renderGroupedTable(field, columns) {
  const compare = (a, b) => envNames.indexOf(a.env) - envNames.indexOf(b.env) || compareDifficulties(a.difficulty, b.difficulty);
  const rows = runs.flatMap((each, run) => each[field].map((row) => ({ ...row, run })));
  rows.sort(compare);
  const shown = [hasManyRuns && ["Run", (row) => runName(row.run), "left"], ...columns].filter(Boolean);
  const line = (row, place) => {
    const opens = place === 0 || compare(rows[place - 1], row) !== 0;
    return el("tr", { class: opens ? "opens" : "" },
      el("th", { class: "left", scope: "row" }, opens && [row.env, el("small", {}, nameDifficulty(row.difficulty))]),
      shown.map(([, cell, kind = ""]) => el("td", { class: kind }, cell(row))),
    );
  };
  const titles = [["Environment", null, "left"], ...shown].map(([title, , kind = ""]) => el("th", { class: kind }, title));
  const table = el("table", {}, el("thead", {}, el("tr", {}, titles)), el("tbody", {}, rows.map(line)));
  return el("div", { class: "panel scrolls" }, table);
}

function renderResults() {
  const ks = new Set(runs.map((run) => run.info.settings.rollouts).filter((k) => k > 1));
  const k = ks.size && Math.min(...ks);
  const any = (field) => runs.some((run) => run.rows.some((row) => row[field]));
  return renderGroupedTable("rows", [
    ["Score, from 0 to 1", (row) => row.score && drawIntervalBar(row.score, row.run), "chart"],
    ["Score", (row) => renderEstimate(row.score, decimal), "estimate"],
    ["Solved", (row) => renderEstimate(row.success, percent), "estimate"],
    k && [`pass@${k}`, (row) => renderEstimate(row.pass_at[k], percent), "estimate"],
    ["Episodes", (row) => formatInteger(row.episodes)],
    ["Steps", (row) => orDash((steps) => steps.toFixed(1))(row.steps)],
    any("prompt_tokens") && ["Tokens in", (row) => formatInteger(row.prompt_tokens || null)],
    any("prompt_tokens") && ["Out", (row) => formatInteger(row.completion_tokens || null)],
    any("unparsed") && ["Not parsed", (row) => percent(row.unparsed)],
    k && [
      el("abbr", { title: "Tasks whose rollouts all scored the same: they teach GRPO nothing" }, "Same score"),
      (row) => percent(row.same_score_groups),
    ],
    any("failed") && ["Failed", (row) => formatInteger(row.failed)],
  ]);
}

function drawCharts(env) {
  const included = (item) => !env || item.env === env;
  const own = scored.filter(included);
  const card = (title, note, chart) =>
    chart && el("div", { class: "panel card" }, el("h3", {}, title), el("p", { class: "note" }, note), chart);
  show($("plots"),
    card("Scores", "Share of episodes. Any solution scores 0.8 or more.", drawScoreHistogram(own)),
    card("Steps to a solution", "Share of episodes solved within this number of steps.", drawSolvedBySteps(own)),
    card("pass@k", "Chance that one of k rollouts succeeds.", drawPassAtK(included)),
  );
}

function renderComparison() {
  const extent = Math.max(0.05, ...runs.flatMap((run) => run.versus.flatMap(({ score }) => [-score.low, score.high])));
  const verdict = ({ score }) => (score.low > 0 ? "better" : score.high < 0 ? "worse" : "unclear");
  return [
    el("p", { class: "note" }, `Each run minus ${runs[0].name}, task by task. The verdict is unclear if the interval includes 0.`),
    renderGroupedTable("versus", [
      [`Difference, within ±${decimal(extent)}`, (row) => drawIntervalBar(row.score, row.run, -extent, extent), "chart"],
      ["Score", (row) => renderEstimate(row.score, withSign(decimal)), "estimate"],
      ["Solved", (row) => renderEstimate(row.success, withSign(percent)), "estimate"],
      ["Tasks up / same / down", (row) => `${row.better} / ${row.tasks - row.better - row.worse} / ${row.worse}`],
      ["Verdict", (row) => el("span", { class: `badge ${verdict(row)}` }, verdict(row))],
    ]),
  ];
}

// The ways in which a run was played under other conditions than the baseline.
function listWarnings({ name, info }) {
  const baseline = runs[0].info;
  const changed = Object.keys(info.env_versions).filter(
    (env) => env in baseline.env_versions && baseline.env_versions[env] !== info.env_versions[env],
  );
  const advice = "To regrade the older run, repeat its eval command with --out set to its folder.";
  const differs = (setting) => JSON.stringify(info.settings[setting]) !== JSON.stringify(baseline.settings[setting]);
  return [
    ...changed.map((env) => `${name} played another version of ${env}, so its scores are not compared. ${advice}`),
    differs("max_steps") && `${name} had another step limit.`,
    differs("options") && `${name} had other reset options.`,
    differs("diffs") && `${name} played ${info.settings.diffs ? "with" : "without"} --diffs.`,
  ].filter(Boolean);
}

function renderSelect(label, all, options, changed) {
  const entries = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return el("select", { "aria-label": label, change: ({ target }) => changed(target.value) },
    [["", all], ...entries].map(([value, text]) => el("option", { value }, text)),
  );
}

show($("runs"), runs.map(renderRunCard));
$("results").append(renderResults());
show($("charts"),
  el("div", { class: "heading" },
    el("h2", {}, "Charts"),
    hasManyRuns && runs.map((_, run) => runName(run)),
    envNames.length > 1 && renderSelect("Environment of the charts", "All environments", envNames, drawCharts),
  ),
  el("div", { id: "plots", class: "cards" }),
);
drawCharts("");

$("versus").hidden = !hasManyRuns;
if (runs.some((run) => run.versus.length)) $("versus").append(...renderComparison());
else $("versus").append(el("p", { class: "note" }, `No other run shares a task and a version with ${runs[0].name}.`));
$("versus").append(...runs.slice(1).flatMap(listWarnings).map((text) => el("p", { class: "warning" }, text)));

const causes = runs.flatMap(({ failures }, run) =>
  failures.map(([cause, times]) => el("li", {}, runName(run), el("b", {}, `${formatInteger(times)} ×`), el("code", {}, cause))),
);
$("failures").hidden = !causes.length;
$("failures").append(el("ul", { class: "panel" }, causes));
