// The panel in which a message, a reply or a forward is written and sent.

import { pickFile } from "../files/pickers.js";
import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { forgetHistory, matches, newKey, rows, showNotice, scene, tables } from "../shell/store.js";
import { avatar, button, input, spacer, tool } from "../shell/widgets.js";

const ADDRESS = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;

let draft = null;

export function compose(fields) {
  const blank = { to: "", cc: "", subject: "", body: "", attached: new Map(), source: null };
  draft = { ...blank, key: newKey(), title: "New message", error: "", typingIn: null, ...fields };
}

const addPrefix = (prefix, subject) => (subject.startsWith(prefix) ? subject : prefix + subject);

export function reply(source) {
  const { folder, address, to, subject } = tables.messages[source];
  compose({
    title: "Reply",
    source,
    to: folder === "Sent" ? to.join(", ") : address,
    subject: addPrefix("Re: ", subject),
  });
}

export function forward(source) {
  const { subject, attachments, contents } = tables.messages[source];
  const attached = new Map(attachments.map((name, place) => [name, contents[place]]));
  compose({ title: "Forward", source, subject: addPrefix("Fwd: ", subject), attached });
}

/** The distinct addresses of a line such as `Ann Lee <ann@a.example>; bo@b.example`. */
function addressesIn(line) {
  const parts = line
    .toLowerCase()
    .split(/[,;]/)
    .map((part) => (/<([^<>]*)>/.exec(part)?.[1] ?? part).trim());
  return [...new Set(parts.filter(Boolean))].sort();
}

function send() {
  const [to, cc] = [addressesIn(draft.to), addressesIn(draft.cc)];
  const wrong = [...to, ...cc].find((address) => !ADDRESS.test(address));
  if (wrong || !to.length) {
    draft.error = wrong ? `“${wrong}” is not an email address.` : "Add at least one recipient.";
    return;
  }
  const { subject, body, attached, source } = draft;
  const header = { folder: "Sent", sender: scene.user, address: scene.address, time: scene.now, to, cc };
  tables.messages[newKey()] = {
    ...header,
    subject,
    body,
    attachments: [...attached.keys()],
    contents: [...attached.values()],
    source,
    unread: false,
    starred: false,
  };
  draft = null;
  forgetHistory();
  showNotice("Message sent");
}

function recipients(label, name) {
  const typed = draft[name].split(/[,;]/).at(-1).trim();
  const known = ({ name: person, address }) => address !== typed && matches(typed, person, address);
  const offered = draft.typingIn === name && typed ? rows("contacts").filter(known).slice(0, 4) : [];
  const accept = ({ address }) =>
    Object.assign(draft, { [name]: draft[name].replace(/[^,;]*$/, address), typingIn: null });
  const props = {
    autofocus: name === "to" && !draft.to,
    oninput: (event) => Object.assign(draft, { [name]: event.target.value, typingIn: name }),
    onkeydown(event) {
      if (!["Enter", "Tab", "Escape"].includes(event.key)) return;
      if (offered.length && event.key !== "Escape" && !ADDRESS.test(typed)) accept(offered[0]);
      draft.typingIn = null;
    },
  };
  const suggestion = (contact) =>
    h(
      "button.nav-item",
      { role: "option", tabindex: -1, onclick: () => accept(contact) },
      avatar(contact.name, "small"),
      contact.name,
      h("span.muted.clip", contact.address),
    );
  return h(
    ".line",
    h("span.muted", label),
    input(label, draft, name, props),
    offered.length > 0 &&
      h(".suggestions", { role: "listbox", "aria-label": "Contacts" }, offered.map(suggestion)),
  );
}

export function composer() {
  if (!draft) return null;
  const quoted = tables.messages[draft.source];
  const attach = (name, content) => draft.attached.set(name, content);
  const attachment = (name) =>
    h(
      ".attachment.row",
      icon("file"),
      h("span.clip.spacer", name),
      tool(`Remove ${name}`, "close", () => draft.attached.delete(name)),
    );
  return h(
    "section.composer",
    {
      key: draft.key,
      role: "dialog",
      "aria-label": draft.title,
      onclick: () => (draft.typingIn = null),
      onkeydown: (event) => event.chord === "Ctrl+Enter" && send(),
    },
    h(
      "header.row",
      h("b.spacer", draft.title),
      tool("Close draft", "close", () => (draft = null)),
    ),
    recipients("To", "to"),
    recipients("Cc", "cc"),
    h(".line", h("span.muted", "Subject"), input("Subject", draft, "subject")),
    input("Message body", draft, "body", { tag: "textarea", autofocus: draft.title === "Reply" }),
    quoted && h("blockquote.prose", `${quoted.sender} wrote:\n${quoted.body}`),
    [...draft.attached.keys()].map(attachment),
    draft.error && h("p.error.clip", { role: "alert" }, draft.error),
    h(
      "footer.row",
      button("Send", send, { glyph: "send", class: "primary" }),
      button("Attach file", () => pickFile(attach), { glyph: "clip", class: "flat" }),
      spacer(),
      tool("Discard draft", "trash", () => (draft = null)),
    ),
  );
}
