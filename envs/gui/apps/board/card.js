// A card's own dialog, and the changes that can be made to a card.

import { h } from "../shell/dom.js";
import { closeDialog, openDialog } from "../shell/overlays.js";
import { change, handled, longDate, newKey, rows, scene, tables } from "../shell/store.js";
import { avatar, button, dropdown, field, input } from "../shell/widgets.js";

export const PRIORITIES = { Low: 250, Medium: 150, High: 60, Urgent: 25 };
export const UNASSIGNED = "Unassigned";

export const cardsIn = (column) =>
  rows("cards")
    .filter((card) => card.column === column && !card.archived)
    .sort((a, b) => a.rank - b.rank);

export function update(id, fields, message) {
  if (fields.column && fields.column !== tables.cards[id].column) handled.board.add(id);
  change(["cards"], () => Object.assign(tables.cards[id], fields), message);
}

export const archive = (id) => update(id, { archived: true }, "Card archived");
export const keyOf = (card) => `${scene.boardKey}-${card.number}`;

const lastRank = () => Math.max(0, ...rows("cards").map((card) => card.rank)) + 1;

/** Puts a card in a column, before the card `next` or else at the end. */
export function place(id, column, next) {
  const before = cardsIn(column)
    .filter((card) => next && card.rank < tables.cards[next].rank)
    .at(-1);
  const rank = next
    ? (tables.cards[next].rank + (before?.rank ?? tables.cards[next].rank - 2)) / 2
    : lastRank();
  update(id, { column, rank });
}

function properties(card, set) {
  const choice = (label, name, options) =>
    field(
      label,
      dropdown(label, card[name], options, (value) => set({ [name]: value })),
    );
  return [
    choice("Status", "column", scene.columns),
    choice("Assignee", "assignee", [UNASSIGNED, ...scene.team]),
    choice("Priority", "priority", Object.keys(PRIORITIES)),
    choice("Label", "label", ["None", ...scene.labels]),
  ];
}

export function createCard(column) {
  const card = {
    title: "",
    description: "",
    column,
    assignee: UNASSIGNED,
    priority: "Medium",
    label: "None",
  };
  const submit = () => {
    if (!card.title.trim()) return "Give the card a title.";
    const number = Math.max(0, ...rows("cards").map((other) => other.number)) + 1;
    const record = { ...card, number, rank: lastRank(), due: null, comments: [], archived: false };
    change(["cards"], () => (tables.cards[newKey()] = record), `${keyOf(record)} created`);
  };
  const content = () => [
    field("Title", input("Title", card, "title", { autofocus: true })),
    field("Description", input("Description", card, "description", { tag: "textarea" })),
    h(
      ".card-fields",
      properties(card, (fields) => Object.assign(card, fields)),
    ),
  ];
  openDialog({ title: "New card", confirm: "Create card", content, submit });
}

export function openCard(id) {
  const draft = { text: "" };
  const content = () => {
    const card = tables.cards[id];
    const post = () => {
      if (draft.text.trim()) update(id, { comments: [...card.comments, draft.text.trim()] });
      draft.text = "";
    };
    const comment = (text, index) =>
      h(
        ".comment.row",
        avatar(scene.user, "small"),
        h(".spacer", h("b", scene.user), h("p.prose", text)),
        button("Delete", () => update(id, { comments: card.comments.toSpliced(index, 1) }), {
          class: "flat",
        }),
      );
    const onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), post());
    return h(
      ".card-details",
      h(
        ".stack",
        input("Title", card, "title", { class: "card-title" }),
        field(
          "Description",
          input("Description", card, "description", { tag: "textarea", placeholder: "Add a description" }),
        ),
        h("h3", "Comments"),
        card.comments.map(comment),
        h(
          ".row",
          input("Write a comment", draft, "text", { placeholder: "Write a comment", onkeydown }),
          button("Comment", post, { class: "primary" }),
        ),
      ),
      h(
        ".stack",
        properties(card, (fields) => update(id, fields)),
        card.due && field("Due", h("div", longDate(card.due))),
        button("Archive card", () => (closeDialog(), archive(id)), { glyph: "archive" }),
      ),
    );
  };
  openDialog({ title: keyOf(tables.cards[id]), wide: true, content });
}
