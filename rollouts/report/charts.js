// The report's charts, as inline SVG.

const PLOT = { width: 520, height: 200, left: 48, right: 14, top: 12, bottom: 26 };
const SCORE_BINS = 10;

// A dot with its interval, on a scale from `lowest` to `highest`.
function drawIntervalBar({ mean, low, high }, run, lowest = 0, highest = 1) {
  const x = (value) => `${(100 * (value - lowest)) / (highest - lowest)}%`;
  const grid = [lowest, (lowest + highest) / 2, highest].map((value) =>
    svg("line", { x1: x(value), x2: x(value), y1: 0, y2: 20, class: value === 0 && lowest ? "zero" : "grid" }),
  );
  return svg(
    "svg", { class: "interval", height: 20, "aria-hidden": true, style: `color:${runColour(run)}` },
    grid,
    svg("line", { x1: x(low), x2: x(high), y1: 10, y2: 10, class: "range" }),
    svg("circle", { cx: x(mean), cy: 10, r: 4.5 }),
  );
}

// Axes for values from 0 to `top`. `draw` gets `x` (from a share of the width) and `y` (from a value).
function drawPlot(label, top, ticks, draw) {
  const x = (share) => PLOT.left + share * (PLOT.width - PLOT.left - PLOT.right);
  const y = (value) => PLOT.top + (1 - value / top) * (PLOT.height - PLOT.top - PLOT.bottom);
  const levels = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line", { x1: x(0), x2: x(1), y1: y(share * top), y2: y(share * top), class: "grid" }),
    svg("text", { x: x(0) - 8, y: y(share * top) + 4, "text-anchor": "end" }, percent(share * top)),
  ]);
  const labels = ticks.map(([share, text]) =>
    svg("text", { x: x(share), y: PLOT.height - 8, "text-anchor": "middle" }, text),
  );
  const frame = { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": label };
  return svg("svg", frame, levels, labels, draw(x, y));
}

function drawScoreHistogram(scored) {
  const shares = runs.map((_, run) => {
    const own = scored.filter((episode) => episode.run === run);
    const bins = Array(SCORE_BINS).fill(0);
    for (const { score } of own) bins[Math.min(SCORE_BINS - 1, Math.floor(score * SCORE_BINS))] += 1 / own.length;
    return bins;
  });
  const top = Math.max(0.2, Math.ceil(Math.max(...shares.flat()) * 5 - 1e-9) / 5);
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map((score) => [score, score.toFixed(1)]);
  const width = 0.84 / SCORE_BINS / runs.length;
  const bar = (x, y, run, share, bin) => {
    const left = (bin + 0.08) / SCORE_BINS + run * width;
    const box = { x: x(left), y: y(share), width: x(width) - x(0) - 1, height: y(0) - y(share), rx: 1.5 };
    return svg("rect", { ...box, fill: runColour(run) }, svg("title", {}, `${runs[run].name}: ${percent(share)}`));
  };
  return drawPlot("Share of episodes by score", top, ticks, (x, y) =>
    shares.map((bins, run) => bins.map((share, bin) => bar(x, y, run, share, bin))),
  );
}

// One line per run. `curves` holds each run's [position, share] points, and `marks` the positions to label.
function drawLineChart(label, curves, marks, scale = (position) => position) {
  const [first, last] = [scale(marks[0]), scale(marks.at(-1))];
  const share = (position) => (scale(position) - first) / (last - first || 1);
  return drawPlot(label, 1, marks.map((mark) => [share(mark), String(mark)]), (x, y) =>
    curves.map((points, run) => {
      const placed = points.map(([position, value]) => [x(share(position)), y(value)]);
      const dots = placed.length > 12 ? [] : placed.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 }));
      return svg("g", { style: `color:${runColour(run)}` }, svg("polyline", { points: placed.join(" ") }), dots);
    }),
  );
}

function drawPassAtK(included) {
  const curves = runs.map(({ rows }) => {
    const own = rows.filter(included);
    const ks = [...new Set(own.flatMap((row) => Object.keys(row.pass_at).map(Number)))].sort((a, b) => a - b);
    return ks.map((k) => {
      const having = own.filter((row) => row.pass_at[k]);
      return [k, sum(having, (row) => row.pass_at[k].mean) / having.length];
    });
  });
  const marks = [...new Set(curves.flat().map(([k]) => k))].sort((a, b) => a - b);
  return marks.length > 1 && drawLineChart("pass@k by k", curves, marks, Math.log2);
}

function drawSolvedBySteps(scored) {
  const longest = scored.reduce((most, episode) => Math.max(most, episode.success ? episode.steps : 0), 4);
  const stride = Math.ceil(longest / 8);
  const marks = Array.from({ length: Math.ceil(longest / stride) + 1 }, (_, tick) => tick * stride);
  const curves = runs.map((_, run) => {
    const own = scored.filter((episode) => episode.run === run);
    const solvedAt = Array(marks.at(-1) + 1).fill(0);
    for (const episode of own) if (episode.success) solvedAt[episode.steps] += 1;
    let solved = 0;
    return own.length ? solvedAt.map((count, steps) => [steps, (solved += count) / own.length]) : [];
  });
  return drawLineChart("Share solved by number of steps", curves, marks);
}
