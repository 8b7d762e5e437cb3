// The task board: columns of cards that are dragged between them.

import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { beginDrag, isDropTarget, menuAt } from "../shell/overlays.js";
import { matches, scene, shortDate } from "../shell/store.js";
import { avatar, button, chip, searchBox, spacer, tool } from "../shell/widgets.js";
import { archive, cardsIn, createCard, keyOf, openCard, place, PRIORITIES, UNASSIGNED } from "./card.js";

const COLUMN_HUES = [270, 240, 70, 150];
const LABEL_HUES = { Bug: 25, Design: 310, Docs: 85, Feature: 150, Infra: 250 };

const ui = { query: "", member: null };

const isShown = (card) =>
  (!ui.member || card.assignee === ui.member) &&
  matches(ui.query, keyOf(card), card.title, card.assignee, card.label, card.priority);

function drop(id, column, { clientY }) {
  const below = (element) => {
    const box = element.getBoundingClientRect();
    return element.dataset.id !== id && box.top + box.height / 2 > clientY;
  };
  const cards = document.querySelectorAll(`[data-drop="${CSS.escape(column)}"] .card`);
  place(id, column, [...cards].find(below)?.dataset.id);
}

function cardView(card) {
  const { id, title, label, priority, assignee, due, comments } = card;
  const commands = [
    { label: "Open", glyph: "card", run: () => openCard(id) },
    ...scene.columns
      .filter((column) => column !== card.column)
      .map((column) => ({ label: `Move to ${column}`, glyph: "next", run: () => place(id, column) })),
    { label: "Archive card", glyph: "archive", run: () => archive(id) },
  ];
  return h(
    "article.card",
    {
      "data-id": id,
      tabindex: 0,
      onclick: () => openCard(id),
      onkeydown: (event) => event.key === "Enter" && openCard(id),
      onmousedown: (event) => (
        event.preventDefault(),
        document.activeElement.blur(),
        beginDrag(event, title, (column, release) => drop(id, column, release))
      ),
      oncontextmenu: (event) => menuAt(event, commands),
    },
    h(
      ".row.facts",
      h("span", keyOf(card)),
      label !== "None" && chip(label, LABEL_HUES[label]),
      spacer(),
      h("span.priority.row", { style: `--hue:${PRIORITIES[priority]}` }, icon("flag"), priority),
    ),
    h("p", title),
    h(
      ".row.facts",
      assignee !== UNASSIGNED && avatar(assignee, "small"),
      h("span.clip.spacer", assignee),
      comments.length > 0 && h("span.row", icon("comment"), comments.length),
      due && h("span.row", icon("calendar"), shortDate(due)),
    ),
  );
}

function columnView(column, index) {
  const cards = cardsIn(column).filter(isShown);
  return h(
    "section.column",
    { "aria-label": column, "data-drop": column, class: isDropTarget(column) && "drop-target" },
    h(
      "header.row",
      h("i", { style: `--hue:${COLUMN_HUES[index]}` }),
      h("h3", column),
      h("span.muted.spacer", cards.length),
      tool(`Add a card to ${column}`, "plus", () => createCard(column)),
    ),
    h(".cards.scroll", cards.map(cardView)),
  );
}

const memberFilter = (member) =>
  h(
    "button",
    {
      "aria-label": `Only ${member}`,
      title: member,
      "aria-pressed": ui.member === member,
      onclick: () => (ui.member = ui.member === member ? null : member),
    },
    avatar(member),
  );

export const board = {
  name: "Board",
  glyph: "board",
  hue: 300,
  title: () => `${scene.board} – Board`,
  view: () =>
    h(
      ".app.board",
      h(
        ".pane",
        h(
          "header.board-header.row",
          h("span.tile", { style: "--hue:var(--accent-hue)" }, icon("board")),
          h(".spacer", h("h2.clip", scene.board), h(".muted", `Sprint ${scene.sprint}`)),
          h(".members", scene.team.map(memberFilter)),
          searchBox("Filter cards", ui),
          button("New card", () => createCard(scene.columns[0]), { glyph: "plus", class: "primary" }),
        ),
        h(".columns", scene.columns.map(columnView)),
      ),
    ),
};
