// Mail: folders, the message list and the reading pane.

import { saveAttachment } from "../files/pickers.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { beginDrag, isDropTarget, menuAt, menuBelow } from "../shell/overlays.js";
import {
  change,
  clockTime,
  compare,
  handled,
  longDate,
  matches,
  plural,
  reselect,
  rows,
  scene,
  shortDate,
  tables,
  toggleItem,
} from "../shell/store.js";
import {
  avatar,
  button,
  checkbox,
  chip,
  divider,
  emptyState,
  navItem,
  searchBox,
  spacer,
  tool,
} from "../shell/widgets.js";
import { compose, composer, forward, reply } from "./compose.js";

const FOLDERS = {
  Inbox: "inbox",
  Starred: "star",
  Sent: "send",
  Archive: "archive",
  Spam: "alert",
  Trash: "trash",
};
const PREVIEW_LENGTH = 64;

const ui = { folder: "Inbox", query: "", ticked: [], open: null };

function listMessages() {
  const isKept = (message) => !["Trash", "Spam"].includes(message.folder);
  const shown = (message) => {
    if (!ui.query.trim())
      return ui.folder === "Starred" ? message.starred && isKept(message) : message.folder === ui.folder;
    const { sender, address, to, subject, body } = message;
    return (
      (isKept(message) || message.folder === ui.folder) && matches(ui.query, sender, address, to, subject, body)
    );
  };
  return rows("messages")
    .filter(shown)
    .sort((a, b) => compare(b.time, a.time));
}

const listIds = () => listMessages().map((message) => message.id);

/** What the toolbar acts on: the ticked messages, or else the open one. */
function listTargets() {
  const visible = listIds();
  const ticked = ui.ticked.filter((id) => visible.includes(id));
  return ticked.length ? ticked : [ui.open].filter((id) => id in tables.messages);
}

const set = (ids, fields, message) =>
  change(["messages"], () => ids.forEach((id) => Object.assign(tables.messages[id], fields)), message);

function move(ids, folder) {
  if (!ids.length) return;
  if (folder === "Starred") return set(ids, { starred: true });
  set(ids, { folder }, `${plural(ids.length, "message")} moved to ${folder}`);
  Object.assign(ui, { ticked: [], open: null });
}

function open(id) {
  Object.assign(ui, { open: id, ticked: [] });
  tables.messages[id].unread = false;
  handled.mail.add(id);
}

function openNeighbour(step) {
  const ids = listIds();
  const id = ids[ids.indexOf(ui.open) + step];
  if (!id) return;
  open(id);
  document.querySelector(`[data-id="${id}"]`).scrollIntoView({ block: "nearest" });
}

const destinations = (ids) =>
  ["Inbox", "Archive", ...scene.mailFolders, "Spam", "Trash"].map((folder) => ({
    label: folder,
    glyph: FOLDERS[folder] ?? "folder",
    run: () => move(ids, folder),
  }));

function actions(ids) {
  const unread = ids.some((id) => tables.messages[id].unread);
  return [
    { label: "Archive", glyph: "archive", run: () => move(ids, "Archive") },
    { label: "Delete", glyph: "trash", run: () => move(ids, "Trash") },
    { label: "Report spam", glyph: "alert", run: () => move(ids, "Spam") },
    {
      label: unread ? "Mark as read" : "Mark as unread",
      glyph: "mail",
      run: () => set(ids, { unread: !unread }),
    },
  ];
}

function sidebar() {
  const item = (folder) =>
    navItem(
      folder,
      FOLDERS[folder] ?? "folder",
      folder === ui.folder,
      () => Object.assign(ui, { folder, query: "", ticked: [], open: null }),
      {
        count: rows("messages").filter((message) => message.folder === folder && message.unread).length,
        "data-drop": folder === "Sent" ? null : folder,
        class: isDropTarget(folder) && "drop-target",
      },
    );
  return h(
    "nav.sidebar",
    { "aria-label": "Mail folders" },
    button("Compose", () => compose(), { glyph: "edit", class: "primary large" }),
    Object.keys(FOLDERS).map(item),
    h("h3", "Folders"),
    scene.mailFolders.map(item),
    spacer(),
    h(".row.account", avatar(scene.user), h(".clip", h("b", scene.user), h(".muted.clip", scene.address))),
  );
}

function toolbar(ids) {
  const targets = listTargets();
  const all = ids.length > 0 && ids.every((id) => ui.ticked.includes(id));
  const disabled = !targets.length;
  return h(
    ".toolbar",
    { role: "toolbar" },
    checkbox("Select all", all, () => (ui.ticked = all ? [] : ids)),
    divider(),
    actions(targets).map(({ label, glyph, run }, index) =>
      index < 2
        ? button(label, run, { glyph, disabled, class: "flat" })
        : tool(label, glyph, run, { disabled }),
    ),
    button("Move to", (_, element) => menuBelow(element, destinations(targets)), {
      glyph: "move",
      disabled,
      class: "flat",
    }),
    spacer(),
    searchBox("Search mail", ui),
  );
}

function messageRow(message, ids) {
  const { id, folder, starred, subject, time } = message;
  const ticked = ui.ticked.includes(id);
  const group = () => (ticked ? listTargets() : [id]);
  const onclick = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) return open(id);
    ui.ticked = reselect(listTargets(), id, ids, event);
  };
  return h(
    ".message",
    {
      role: "listitem",
      "data-id": id,
      class: [message.unread && "unread", (ticked || id === ui.open) && "selected"],
      onclick,
      onmousedown: (event) =>
        beginDrag(event, plural(group().length, "message"), (target) => move(group(), target)),
      oncontextmenu: (event) =>
        menuAt(event, [
          { label: "Reply", glyph: "reply", run: () => reply(id) },
          { label: "Forward", glyph: "forward", run: () => forward(id) },
          ...actions(group()),
        ]),
    },
    checkbox("Select", ticked, () => (ui.ticked = toggleItem(ui.ticked, id))),
    tool("Star", "star", () => set([id], { starred: !starred }), {
      class: starred && "starred",
      "aria-pressed": starred,
    }),
    h("span.sender.clip", folder === "Sent" ? `To: ${message.to.join(", ")}` : message.sender),
    h("span.subject.clip", subject || "(no subject)"),
    h("span.preview.clip", preview(message.body)),
    h(
      "span.when.row",
      folder !== ui.folder && chip(folder),
      message.attachments.length > 0 && icon("clip"),
      time.startsWith(scene.now.slice(0, 10)) ? clockTime(time) : shortDate(time),
    ),
  );
}

// The text is cut here, not only by CSS, so that the accessibility tree doesn't reveal unopened messages.
function preview(body) {
  const text = body.replace(/\s+/g, " ");
  return text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH).trimEnd()}…` : text;
}

function reader() {
  const message = tables.messages[ui.open];
  if (!message) return h("section.reader.idle", emptyState("mail", "Select a message to read it"));
  const { sender, address, to, cc, time, attachments, contents } = message;
  const quoted = tables.messages[message.source];
  return h(
    "article.reader.stack",
    { key: ui.open, "aria-label": "Message" },
    h(
      ".row",
      h("h2.prose.spacer", message.subject || "(no subject)"),
      button("Reply", () => reply(ui.open), { glyph: "reply" }),
      button("Forward", () => forward(ui.open), { glyph: "forward" }),
    ),
    h(
      ".row",
      avatar(sender),
      h(
        ".prose.spacer",
        h("div", h("b", sender), h("span.muted", ` <${address}>`)),
        h(".muted", `To: ${to.join(", ")}`, cc.length > 0 && `   Cc: ${cc.join(", ")}`),
      ),
      h(".muted.stamp", longDate(time), h("br"), clockTime(time)),
    ),
    h("p.prose", message.body),
    quoted && h("blockquote.prose", quoted.body),
    attachments.map((name, place) =>
      h(
        ".attachment.row",
        icon("file"),
        h("span.clip.spacer", name),
        button("Save to Files", () => saveAttachment(name, contents[place]), {
          glyph: "download",
          class: "flat",
        }),
      ),
    ),
  );
}

export const mail = {
  name: "Mail",
  glyph: "mail",
  hue: 250,
  title: () => `${ui.folder} – ${scene.address}`,
  keys: {
    ArrowDown: () => openNeighbour(1),
    ArrowUp: () => openNeighbour(-1),
    "Ctrl+a": () => (ui.ticked = listIds()),
    Delete: () => move(listTargets(), "Trash"),
  },
  view() {
    const messages = listMessages();
    const ids = messages.map((message) => message.id);
    const list = h(
      ".messages",
      { role: "list", "aria-label": "Messages", key: ui.folder + ui.query },
      messages.length
        ? messages.map((message) => messageRow(message, ids))
        : emptyState("inbox", "No messages here"),
    );
    return h(
      ".app.mail",
      sidebar(),
      h(".pane", toolbar(ids), h(".split", { class: scene.readingPane }, list, reader())),
      composer(),
    );
  },
};
