// Dialogs that choose a folder or a file, for Files and for Mail.

import { h } from "../shell/dom.js";
import { openDialog } from "../shell/overlays.js";
import { compare, forgetHistory, showNotice, tables } from "../shell/store.js";
import { navItem } from "../shell/widgets.js";
import { childrenOf, freePath, hasRoom, isFolder, nameOf, newRecord, within } from "./tree.js";

const ATTACHMENT_BYTES = 184_320;

function picker({ title, confirm, shows, submit }) {
  let picked = "Home";
  const branch = (path, depth) => [
    navItem(nameOf(path), isFolder(path) ? "folder" : "file", path === picked, () => (picked = path), {
      "data-path": path,
      style: `padding-left:${10 + depth * 20}px`,
    }),
    childrenOf(path)
      .filter((child) => shows(child, within(picked, path)))
      .sort((a, b) => b.folder - a.folder || compare(a.id.toLowerCase(), b.id.toLowerCase()))
      .map((child) => branch(child.id, depth + 1)),
  ];
  openDialog({
    title,
    confirm,
    content: () => h(".picker", branch("Home", 0)),
    submit: () => submit(picked),
  });
}

export const pickFolder = (title, confirm, use) =>
  picker({ title, confirm, shows: (child) => child.folder, submit: (path) => void use(path) });

export const pickFile = (use) =>
  picker({
    title: "Attach a file",
    confirm: "Attach",
    shows: (_, parentIsOpen) => parentIsOpen,
    submit: (path) => (isFolder(path) ? "Choose a file." : void use(nameOf(path), tables.files[path].content)),
  });

export const saveAttachment = (name, content) =>
  pickFolder(`Save ${name}`, "Save", (folder) => {
    if (!hasRoom(1)) return;
    tables.files[freePath(folder, name)] = newRecord({ size: ATTACHMENT_BYTES, content });
    forgetHistory("files"); // an undo in Files would go back to a tree without this file
    showNotice(`Saved to ${nameOf(folder)}`);
  });
