// Finds where to point for an element: {x, y} to click it, or {x, y, right, down} to scroll it into view.
// The file is one function of a CSS selector. It returns a string where neither is possible.
(selector) => {
  const PIXELS_PER_NOTCH = 120;
  const matches = document.querySelectorAll(selector);
  if (matches.length !== 1) return `it matches ${matches.length} elements`;
  const [element] = matches;
  const box = element.getBoundingClientRect();
  if (!box.width || !box.height) return "it is not shown";

  const at = (area, across, down) => ({
    x: Math.floor(area.left + area.width * across),
    y: Math.floor(area.top + area.height * down),
  });
  const centre = at(box, 0.5, 0.5);
  const hits = ({ x, y }) => element.contains(document.elementFromPoint(x, y));
  if (hits(centre)) return centre;

  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  for (let pane = element.parentElement; pane; pane = pane.parentElement) {
    const isPage = pane === document.documentElement;
    if (!isPage && !/auto|scroll/.test(getComputedStyle(pane).overflow)) continue;
    const area = isPage ? screen : pane.getBoundingClientRect();
    const middle = at(area, 0.5, 0.5);
    // Scroll the element as near as possible to the pane's middle, where no sticky header covers it.
    const notches = (distance, scrolled, range) => {
      const possible = Math.min(Math.max(distance, -scrolled), range - scrolled);
      const atLimit = possible !== distance && Math.abs(possible) >= 1;
      return atLimit ? Math.sign(possible) * Math.ceil(Math.abs(possible) / PIXELS_PER_NOTCH) : Math.round(possible / PIXELS_PER_NOTCH);
    };
    const down = notches(centre.y - middle.y, pane.scrollTop, pane.scrollHeight - pane.clientHeight);
    const right = notches(centre.x - middle.x, pane.scrollLeft, pane.scrollWidth - pane.clientWidth);
    if ((down || right) && pane.contains(document.elementFromPoint(middle.x, middle.y))) return { ...middle, right, down };
  }
  const fractions = [0.5, 0.25, 0.75, 0.1, 0.9];
  return fractions.flatMap((down) => fractions.map((across) => at(box, across, down))).find(hits) ?? "something covers it";
}
