// Views as plain objects, patched into the page so that focus and scroll positions survive a redraw.
// Text only ever becomes a text node or an attribute: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.primary", {onclick}, "Send")`. The props are optional; false and null children are dropped. */
export function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const props = hasProps ? { ...rest.shift() } : {};
  props.class = [...classes, ...[props.class].flat()].filter(Boolean).join(" ") || null;
  const children = rest.flat(Infinity).map((child) => (child?.tag ? child : textOf(child)));
  return { tag: tag || "div", props, children };
}

// An absent child keeps its place as empty text, so that its siblings are not rebuilt when it appears.
const textOf = (child) => (child === false || child == null ? "" : String(child));

export function patch(parent, views) {
  const created = [];
  patchChildren(parent, views, created);
  const wanted = created.findLast((element) => element.view.props.autofocus);
  wanted?.focus({ preventScroll: true });
  wanted?.view.props.autofocus.call?.(null, wanted);
}

function patchChildren(parent, views, created) {
  views.forEach((view, index) => {
    const old = parent.childNodes[index];
    const node = canReuse(old, view) ? old : create(parent, view, created);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    if (view.tag) update(node, view, created);
    else if (node.data !== view) node.data = view;
  });
  while (parent.childNodes.length > views.length) parent.lastChild.remove();
}

function canReuse(node, view) {
  if (!view.tag) return node?.nodeType === Node.TEXT_NODE;
  return node?.view?.tag === view.tag && node.view.props.key === view.props.key;
}

function create(parent, view, created) {
  if (!view.tag) return document.createTextNode(view);
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  created.push(isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag));
  return created.at(-1);
}

function update(element, view, created) {
  if (element.view === view) return; // a view that was kept from the last redraw
  const old = element.view?.props ?? {};
  for (const name of Object.keys({ ...old, ...view.props })) {
    const value = view.props[name];
    if (name.startsWith("on") || name === "key" || name === "autofocus") continue;
    if (name === "value") {
      if (element.value !== String(value)) element.value = value;
    } else if (value === old[name]) continue;
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  element.view = view;
  patchChildren(element, view.children, created);
}

/** Runs the handler nearest to the event's target, and only that one. Returns whether there was one. */
export function dispatch(event) {
  for (let node = event.target; node; node = node.parentNode) {
    const handler = node.view?.props[`on${event.type}`];
    if (!handler) continue;
    if (!node.disabled) handler(event, node);
    return true;
  }
  return false;
}
