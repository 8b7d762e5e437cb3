// The playground's view: the problem, an editor, and what the compiler and the tests said.

import { button, controls, fill, h, meter, pane, prose } from "../dom.js";
import { editor } from "../editor.js";
import { coloured, DIAGNOSTICS, RUST } from "../syntax.js";

const MAX_FAILURES_SHOWN = 5;

function findMarks(output) {
  const found = [...output.matchAll(/^(error|warning).*\n\s*--> solution\.rs:(\d+)/gm)];
  // Errors come first in the output, and take priority on a line that also has a warning.
  return new Map(found.reverse().map(([, kind, line]) => [Number(line), kind]));
}

function renderFailures(tests) {
  const byError = new Map();
  for (const { name, error } of tests.filter((test) => !test.passed)) {
    byError.set(error, [...(byError.get(error) ?? []), name]);
  }
  return [...byError].slice(0, MAX_FAILURES_SHOWN).map(([error, [first, ...others]]) => {
    const names = others.length ? `${first} and ${others.length} more` : first;
    return h("li", h("b", names), h("code", error));
  });
}

function renderResults({ compilation_success: compiled, test_results: tests, reward_breakdown: parts, assisted }) {
  const passed = tests.filter((test) => test.passed).length;
  const verdict = compiled ? `${passed} of ${tests.length} tests pass` : "Does not compile";
  const cell = (test) => h(test.passed ? "i.passed" : compiled ? "i.failed" : "i", { title: test.name });
  return [
    h(
      "div.row",
      h("h3.grow", "Tests"),
      assisted && h("span.badge", "Written by the model"),
      h(passed === tests.length ? "span.badge.good" : "span.badge.bad", verdict),
    ),
    h("div.tests", { "aria-hidden": true }, tests.map(cell)),
    compiled && passed < tests.length && h("ul.failures", renderFailures(tests)),
    h("div.meters", Object.entries(parts).map(([name, share]) => meter(name, share))),
  ];
}

export default function view({ act }) {
  const submit = () => code.text.trim() && act({ code: code.text });
  const code = editor({ label: "Your Rust code", language: RUST, submit });
  const [problem, tests, compiler] = [h("div"), h("div.stack.results"), h("div.stack")];
  const source = pane("solution.rs", code.element, controls("submits", button("Compile and test", submit, ".primary")));
  const untested = [h("h3", "Tests"), h("p.placeholder", "Submit your code, and what the compiler and the hidden tests say appears here.")];
  let shown;

  return {
    element: h("div.columns", h("div.stack", problem, tests), h("div.stack", source, compiler)),
    summarise: (action) => `submit ${action.code.trimEnd().split("\n").length} lines`,
    show({ observation, action }) {
      const { problem_description: description, starter_errors: starterErrors } = observation;
      const output = starterErrors || observation.compilation_output;
      // A course moves on to its next problem within one episode.
      if (description !== shown && !(shown && observation.done)) {
        fill(problem, prose((shown = description)));
        code.set(observation.header_section, findMarks(starterErrors ?? ""));
      } else if (action) {
        const marks = findMarks(output);
        code.set(action.code, marks);
        code.reveal([...marks.keys()].at(-1));
      }
      fill(tests, observation.test_results.length ? renderResults(observation) : untested);
      fill(compiler, output && pane("Compiler", h("pre.listing", { tabIndex: 0 }, coloured(output, DIAGNOSTICS))));
    },
  };
}
