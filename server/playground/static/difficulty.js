// The choice of difficulty: a button for each of the four names, and a list of the levels above them.

import { fill, h, segments } from "./dom.js";

const NAMES = ["easy", "normal", "hard", "expert"];

export function createDifficulty(element, onChosen) {
  const choose = (value) => (show(value), onChosen());
  const press = segments(element, NAMES, choose);
  const levels = h("select", { "aria-label": "Level", hidden: true, onchange: () => choose(levels.value) });
  element.append(levels);
  let current = NAMES[0];
  let numbers = [];

  function show(value) {
    current = value;
    press(value);
    levels.value = numbers.includes(value) ? value : "";
  }

  return {
    get value() {
      return current;
    },
    has: (value) => NAMES.includes(value) || numbers.includes(value),
    show,
    /** Offer the levels up to an environment's top one, and step down to it if need be. */
    setTopLevel(top) {
      numbers = Array.from({ length: top - NAMES.length }, (_, n) => String(NAMES.length + 1 + n));
      const prompt = h("option", { value: "", disabled: true }, "Harder");
      fill(levels, [prompt, ...numbers.map((value) => h("option", { value }, `Level ${value}`))]);
      levels.hidden = !numbers.length;
      show(this.has(current) ? current : (numbers.at(-1) ?? NAMES.at(-1)));
    },
  };
}
