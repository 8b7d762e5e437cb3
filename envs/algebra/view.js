// The playground's view: the expression, whose parts can be clicked, and the moves that apply to each.
// A task with a target has a view of its own, in which a rule is chosen first.

import { button, fill, h } from "../dom.js";

// x^0 and x^1 are powers with nodes of their own, not terms.
const VARIABLE = String.raw`\p{L}(?:\^(?:[1-9]\d+|[2-9]))?`;
const TERM = String.raw`(?:\d*${VARIABLE}(?:\*${VARIABLE})*|\d+)(?:/\d+)?`;
const TOKEN = new RegExp(String.raw` [-+*/=] |-(?!0|(?:\d+|\p{L})\^(?![2-9]|1\d)|\d+\^)${TERM}|${TERM}|.`, "gu");
const SIGNS = { "-": "−", "*": "·" };
const HISTORY_SHOWN = 3;

/** The expression's tokens, each with the numbers of its nodes. They count from 0 in reading order. */
export function tokenise(expression) {
  const texts = expression.match(TOKEN);
  let count = 0;
  return texts.map((text, n) => {
    // The minus before a bracket, a 0 or a power is both the sum's operator and a negation.
    const negates = text === " - " && (["(", "0"].includes(texts[n + 1]) || texts[n + 2] === "^");
    const nodes = "()".includes(text) ? [] : negates ? [count++, count++] : [count++];
    return { text, nodes };
  });
}

/** The characters used to match a target, each with the index of its text. 3 + (-5 + x) must match 3 - 5. */
function listSignificant(texts) {
  const marks = texts.flatMap((text, n) => text.replace(/[ ()]/g, "").split("").map((mark) => [mark, n]));
  return marks.filter(([mark], n) => mark !== "+" || marks[n + 1][0] !== "-");
}

/** The positions of the tokens that a move acts on: its target's nearest occurrence. */
export function reach(tokens, { node, target }) {
  const own = tokens.findIndex(({ nodes }) => nodes.includes(node));
  const marks = listSignificant(tokens.map(({ text }) => text));
  const owners = marks.map(([, n]) => n);
  const [whole, wanted] = [marks, listSignificant([target])].map((some) => some.map(([mark]) => mark).join(""));
  let best = { first: own, last: own, distance: Infinity };
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
    const [first, last] = [owners[at], owners[at + wanted.length - 1]];
    const distance = Math.abs((first + last) / 2 - own);
    if (distance < best.distance) best = { first, last, distance };
  }
  let { first, last } = best;
  const inside = tokens.slice(first, last + 1);
  let [depth, lowest] = [0, 0];
  for (const { text } of inside) lowest = Math.min(lowest, (depth += (text === "(") - (text === ")")));
  // A bracket whose partner is inside belongs to the target too.
  for (let n = lowest; n < 0 && tokens[first - 1]?.text === "("; n++) first--;
  for (let n = lowest; n < depth && tokens[last + 1]?.text === ")"; n++) last++;
  return { own, covers: (n) => n === own || (first <= n && n <= last) };
}

/** The `*` inside a term, as in x*y, is left out. */
function typeset(text) {
  return text.split(/(\^\d+|\p{L})/u).map((part, n) => {
    if (n % 2) return part[0] === "^" ? h("sup", part.slice(1)) : h("var", part);
    return part === "*" ? "" : part.replace(/[-*]/g, (sign) => SIGNS[sign]);
  });
}

const isRaised = (tokens, n) => tokens[n].text === "^" || (tokens[n - 1]?.text === "^" && tokens[n].text !== "(");

/** A caret is shown only where its exponent, being in brackets, is not raised. */
const label = (tokens, n) => (tokens[n].text === "^" && tokens[n + 1].text !== "(" ? "" : typeset(tokens[n].text));

const findMove = (moves, action) => moves.find(({ rule, node }) => rule === action.rule && node === action.node);

/** What a rule does, with its example typeset. */
function explainRule(effect) {
  const [, words, from, to] = effect.match(/^(.*): (.*) becomes (.*)/) ?? [];
  return words ? [words, h("span.math.example", typeset(`${from} → ${to}`))] : effect;
}

/** An earlier expression, with the move that was made on it. */
function renderPastLine(tokens, move) {
  const parts = tokens.map(({ text }, n) => h(move.covers(n) ? "mark" : "span", isRaised(tokens, n) ? h("sup", label(tokens, n)) : label(tokens, n)));
  return h("p", parts, h("small", move.rule));
}

function simplifyingView({ act, about }) {
  const effects = new Map([...about.system_prompt.matchAll(/^- (\w+): (.*)/gm)].map(([, rule, effect]) => [rule, effect]));
  const [goal, earlier, board, heading, list] = [h("h2"), h("div.earlier.math"), h("div.expression.math"), h("div.row"), h("div.rules")];
  const element = h("div.stack", goal, h("div.board", earlier, board), heading, list);
  let tokens = [];
  let parts = [];
  let moves = [];
  let selected = null;

  const light = (move) => parts.forEach((part, n) => part.classList.toggle("lit", Boolean(move?.covers(n))));

  function findMovesAt(position) {
    const own = moves.filter((move) => move.own === position);
    return own.length ? own : moves.filter((move) => move.covers(position));
  }

  function renderMove(move) {
    const chip = button(typeset(move.target), () => act({ rule: move.rule, node: move.node }), ".move.math");
    chip.setAttribute("aria-label", `${move.rule} at node ${move.node}: ${move.target}`);
    chip.onpointerenter = chip.onfocus = () => light(move);
    chip.onpointerleave = chip.onblur = () => light(null);
    return chip;
  }

  function select(position) {
    selected = position;
    parts.forEach((part, n) => part.matches("button") && part.setAttribute("aria-pressed", n === position));
    const offered = position === null ? moves : findMovesAt(position);
    const rules = [...effects.keys()].filter((rule) => offered.some((move) => move.rule === rule));
    const group = (rule) =>
      h("div.group", h("div", h("b", rule), h("p.hint", explainRule(effects.get(rule)))), h("div.row", offered.filter((move) => move.rule === rule).map(renderMove)));
    fill(list, rules.map(group));
    const title = position === null ? "Click a part, or any legal move" : "Moves for this part";
    fill(heading, moves.length > 0 && h("h3.grow", title), position !== null && button("Show all", () => select(null), ".quiet"));
  }

  function part({ text, nodes }, n) {
    const style = isRaised(tokens, n) ? ".raised" : text[0] === " " ? ".operator" : "";
    const shown = label(tokens, n);
    if (!shown || !nodes.length || !findMovesAt(n).length) return h(`span${style}`, shown);
    const control = button(shown, () => select(selected === n ? null : n), style);
    control.onpointerenter = () => light(findMovesAt(n)[0]);
    control.onpointerleave = () => light(null);
    return control;
  }

  return {
    element,
    summarise: (action, before) => `${action.rule} ${findMove(before.moves, action)?.target ?? `at ${action.node}`}`,
    focus: () => list.querySelector("button")?.focus({ preventScroll: true }),
    show({ observation, action }) {
      const made = action && !observation.error && findMove(moves, action);
      if (made) fill(earlier, [...earlier.children, renderPastLine(tokens, made)].slice(-HISTORY_SHOWN));
      tokens = tokenise(observation.expression);
      moves = observation.done ? [] : observation.moves.map((move) => ({ ...move, ...reach(tokens, move) }));
      parts = tokens.map(part);
      fill(goal, observation.goal);
      fill(board, parts);
      board.style.setProperty("--length", observation.expression.length);
      select(null);
    },
  };
}

/** The terms of the target or of the expression, each with its number and its factors' numbers. */
function listTerms(nodes, inTarget) {
  const terms = [];
  nodes.forEach(({ kind, in_target }, number) => {
    if (in_target !== inTarget) return;
    if (kind === "term") terms.push({ number, factors: [] });
    if (kind === "factor") terms.at(-1).factors.push(number);
  });
  return terms;
}

function formView({ act }) {
  const [goal, picker, effect, prompt] = [h("h2"), h("div.row"), h("p.hint"), h("h3")];
  const [now, wanted, nested] = [h("div.form.math"), h("div.form.math"), h("div.form.math")];
  const notation = h("p.hint");
  const board = h("div.board", h("small", "Expression"), now, h("small", "Target"), wanted, nested);
  const element = h("div.stack", goal, picker, effect, prompt, board, notation);
  let seen = null;
  let rule = "collect";
  let chosen = null;

  /** Of equal factors only the first is listed, and any of them stands for it. */
  function findOther(number) {
    const { kind, text } = seen.nodes[number];
    const isSame = (other) => other === number || (kind !== "term" && seen.nodes[other].kind !== "term" && seen.nodes[other].text === text);
    return seen.nodes[chosen].moves[rule].find(isSame);
  }

  function click(number) {
    if (chosen === null && !seen.nodes[number].moves[rule].length) return act({ rule, node: number });
    if (chosen !== null && chosen !== number) return act({ rule, node: chosen, other: findOther(number) });
    chosen = chosen === null ? number : null;
    render();
  }

  /** A node's button, or null if it can't be chosen now. */
  function offer(number, text = seen.nodes[number].text) {
    const fits = chosen === null ? rule in seen.nodes[number].moves : number === chosen || findOther(number) !== undefined;
    if (seen.done || !fits) return null;
    const control = button(typeset(text), () => click(number));
    control.setAttribute("aria-label", `node ${number}: ${seen.nodes[number].text}`);
    control.setAttribute("aria-pressed", number === chosen);
    return control;
  }

  function renderTerm({ number, factors }, position) {
    const [, minus, text] = seen.nodes[number].text.match(/^(-?)(.*)/);
    const parts = [];
    let copied = 0;
    for (const factor of factors) {
      const own = seen.nodes[factor].text;
      const at = text.indexOf(own, copied);
      parts.push(typeset(text.slice(copied, at)), offer(factor) ?? typeset(own));
      copied = at + own.length;
    }
    const sign = (minus || position > 0) && h("span.operator", minus ? "−" : "+");
    return h("span", sign, offer(number, text) ?? [parts, typeset(text.slice(copied))]);
  }

  function render() {
    const rules = new Map([...seen.rules.matchAll(/^- (\w+): (.*)/gm)].map(([, name, words]) => [name, words]));
    const choices = [...rules.keys()].map((name) => {
      const choice = button(name, () => {
        [rule, chosen] = [name, null];
        render();
      });
      choice.setAttribute("aria-pressed", name === rule);
      return choice;
    });
    fill(picker, !seen.done && choices);
    fill(effect, !seen.done && rules.get(rule));
    const fitsAny = seen.nodes.some(({ moves }) => rule in moves);
    fill(prompt, !seen.done && (chosen !== null ? "Click the other" : fitsAny ? "Click the node" : "This rule fits nowhere now"));
    fill(now, listTerms(seen.nodes, false).map(renderTerm));
    fill(wanted, listTerms(seen.nodes, true).map(renderTerm));
    fill(nested, seen.nodes.map(({ kind }, number) => kind === "nested" && offer(number)));
  }

  return {
    element,
    summarise: ({ rule, node, other }, { nodes }) =>
      `${rule} ${nodes[node]?.text ?? `at ${node}`}${nodes[other] ? ` with ${nodes[other].text}` : ""}`,
    focus: () => picker.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true }),
    show({ observation }) {
      [seen, chosen] = [observation, null];
      fill(goal, seen.goal);
      fill(notation, seen.rules.split("\n").at(-1));
      render();
    },
  };
}

export default function view(context) {
  const [simplifying, form] = [simplifyingView(context), formView(context)];
  const choose = (observation) => (observation.target ? form : simplifying);
  const element = h("div");
  let shown = simplifying;
  return {
    element,
    summarise: (action, before) => choose(before).summarise(action, before),
    focus: () => shown.focus(),
    show(frame) {
      shown = choose(frame.observation);
      if (element.firstChild !== shown.element) fill(element, shown.element);
      shown.show(frame);
    },
  };
}
