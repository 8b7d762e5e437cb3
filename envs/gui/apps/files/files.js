// Files: places, a folder as a list or a grid, and what can be done to its contents.

import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { beginDrag, isDropTarget, menuAt, openDialog } from "../shell/overlays.js";
import {
  clockTime,
  compare,
  longDate,
  matches,
  plural,
  reselect,
  rows,
  scene,
  tables,
  toggleItem,
} from "../shell/store.js";
import {
  button,
  checkbox,
  divider,
  emptyState,
  field,
  input,
  navItem,
  searchBox,
  spacer,
  tool,
} from "../shell/widgets.js";
import { pickFolder } from "./pickers.js";
import * as tree from "./tree.js";

const { nameOf, parentOf } = tree;
const PLACES = {
  Home: "home",
  "Home/Desktop": "display",
  "Home/Documents": "file",
  "Home/Downloads": "download",
  "Home/Music": "music",
  "Home/Pictures": "image",
  Trash: "trash",
};
const TYPES = {
  pdf: ["PDF document", 25],
  docx: ["Document", 255],
  xlsx: ["Spreadsheet", 150],
  csv: ["CSV table", 150],
  pptx: ["Presentation", 50],
  txt: ["Plain text", 230],
  jpg: ["JPEG image", 310],
  png: ["PNG image", 310],
  mp3: ["Audio", 350],
  zip: ["Archive", 80],
};
const SORT_KEYS = {
  Name: (file) => nameOf(file.id).toLowerCase(),
  Size: (file) => file.size,
  Type: (file) => typeOf(file)[0],
  Modified: (file) => file.modified,
};

const ui = {
  folder: "Home",
  past: [],
  query: "",
  selected: [],
  sort: "Name",
  direction: 1,
  grid: false,
  clipboard: null,
};

const extensionOf = (path) => /\.(\w{1,4})$/.exec(path)?.[1].toLowerCase() ?? "";
const typeOf = (file) => (file.folder ? ["Folder"] : (TYPES[extensionOf(file.id)] ?? ["File", 260]));
const inTrash = () => tree.within(ui.folder, "Trash");
const isSearching = () => ui.query.trim() !== "";

function sizeOf(file) {
  if (file.folder) return plural(tree.childrenOf(file.id).length, "item");
  return file.size < 1e6 ? `${Math.ceil(file.size / 1e3)} KB` : `${(file.size / 1e6).toFixed(1)} MB`;
}

function listFiles() {
  const found = ({ id }) => id.startsWith(`${ui.folder}/`) && matches(ui.query, nameOf(id));
  const key = SORT_KEYS[ui.sort];
  const shown = isSearching() ? rows("files").filter(found) : tree.childrenOf(ui.folder);
  return shown.sort((a, b) => b.folder - a.folder || ui.direction * compare(key(a), key(b)));
}

const listPaths = () => listFiles().map((file) => file.id);
const selection = () => listPaths().filter((path) => ui.selected.includes(path));
const show = (folder) => Object.assign(ui, { folder, query: "", selected: [] });
const go = (folder) => (ui.past.push(ui.folder), show(folder));

function open(path) {
  if (tree.isFolder(path)) return go(path);
  const file = { ...tables.files[path], id: path };
  const facts = `${typeOf(file)[0]} · ${sizeOf(file)} · Modified ${longDate(file.modified)}`;
  const page = file.text
    ? h(".page.prose", file.text)
    : h(".page.blank", picture(file), "No preview for this kind of file");
  openDialog({ title: nameOf(path), content: () => [page, h("p.muted", facts)] });
}

function askName({ title, confirm, folder, name, use }) {
  const model = { name };
  const selectStem = (box) =>
    box.setSelectionRange(0, name.includes(".") ? name.lastIndexOf(".") : name.length);
  const submit = () => {
    const typed = model.name.trim();
    if (!name || typed !== name) return tree.nameProblem(folder, typed) ?? void use(typed);
  };
  openDialog({
    title,
    confirm,
    submit,
    content: () => field("Name", input("Name", model, "name", { autofocus: selectStem })),
  });
}

function paste() {
  const { paths, apply } = ui.clipboard;
  apply(paths, ui.folder);
  if (apply === tree.move) ui.clipboard = null;
}

/** Everything that can be done now, for the toolbar, the context menu and the keys alike. */
function commands() {
  const paths = selection();
  const none = !paths.length;
  const command = (label, glyph, chord, disabled, run) => ({ label, glyph, chord, disabled, run });
  const destroy = (toDelete) => () =>
    openDialog({
      title: "Delete permanently?",
      confirm: "Delete",
      content: () => h("p", `${plural(toDelete.length, "item")} will be removed from the Trash.`),
      submit: () => void tree.destroy(toDelete),
    });
  if (inTrash()) {
    const everything = tree.childrenOf("Trash").map((file) => file.id);
    return [
      command("Restore", "undo", null, none, () => tree.restore(paths)),
      command("Delete permanently", "close", "Delete", none, destroy(paths)),
      command("Empty Trash", "trash", null, !everything.length, destroy(everything)),
    ];
  }
  const [first] = paths;
  return [
    command("New folder", "folderPlus", "Ctrl+Shift+n", false, () =>
      askName({
        title: "New folder",
        confirm: "Create",
        folder: ui.folder,
        name: "",
        use: (name) => tree.makeFolder(`${ui.folder}/${name}`),
      }),
    ),
    command("Cut", "cut", "Ctrl+x", none, () => (ui.clipboard = { paths, apply: tree.move })),
    command("Copy", "copy", "Ctrl+c", none, () => (ui.clipboard = { paths, apply: tree.copy })),
    command("Paste", "paste", "Ctrl+v", !ui.clipboard, paste),
    command("Rename", "edit", "F2", paths.length !== 1, () =>
      askName({
        title: "Rename item",
        confirm: "Rename",
        folder: parentOf(first),
        name: nameOf(first),
        use: (name) => tree.rename(first, name),
      }),
    ),
    command("Move to", "move", null, none, () =>
      pickFolder("Move to folder", "Move", (folder) => tree.move(paths, folder)),
    ),
    command("Move to Trash", "trash", "Delete", none, () => tree.move(paths, "Trash")),
  ];
}

const dropProps = (path) => ({ "data-drop": path, class: isDropTarget(path) && "drop-target" });

function picture(file) {
  const svg = (...parts) => h("svg.file-picture", { viewBox: "0 0 48 48", "aria-hidden": true }, parts);
  const shape = (d, fill) => h("path", { d, fill });
  if (file.folder) {
    return svg(
      shape("M3 11q0-3 3-3h12l4 4h20q3 0 3 3v10H3z", "var(--folder-back)"),
      shape("M3 19q0-3 3-3h36q3 0 3 3v19q0 3-3 3H6q-3 0-3-3z", "var(--folder)"),
    );
  }
  const hue = typeOf(file)[1];
  return svg(
    shape("M12 3h17l11 11v28q0 3-3 3H12q-3 0-3-3V6q0-3 3-3z", `oklch(0.6 0.15 ${hue})`),
    shape("M29 3l11 11h-8q-3 0-3-3z", `oklch(0.82 0.08 ${hue})`),
    h("text", { x: 24.5, y: 35 }, extensionOf(file.id).toUpperCase()),
  );
}

function entry(file, order) {
  const path = file.id;
  const selected = ui.selected.includes(path);
  const group = () => (selected ? selection() : [path]);
  const drop = (folder, event) =>
    (event.ctrlKey && folder !== "Trash" ? tree.copy : tree.move)(group(), folder);
  const cut = ui.clipboard?.apply === tree.move && ui.clipboard.paths.includes(path);
  const place = isSearching() ? parentOf(path) : file.origin;
  return h(
    ".entry",
    {
      role: "row",
      "data-path": path,
      "data-drop": file.folder && !inTrash() && path,
      "aria-selected": selected,
      class: [cut && "cut", isDropTarget(path) && "drop-target"],
      onclick: (event) => (ui.selected = reselect(ui.selected, path, order, event)),
      ondblclick: (event) => event.target.closest(".checkbox") || open(path),
      onmousedown: (event) =>
        beginDrag(event, group().length > 1 ? plural(group().length, "item") : nameOf(path), drop),
      oncontextmenu(event) {
        ui.selected = group();
        menuAt(event, [{ label: "Open", glyph: "file", run: () => open(path) }, ...commands()]);
      },
    },
    checkbox("Select", selected, () => (ui.selected = toggleItem(ui.selected, path))),
    picture(file),
    h("span.name", { role: "gridcell" }, nameOf(path), place && h("small.muted", place)),
    !ui.grid &&
      [sizeOf(file), typeOf(file)[0], `${longDate(file.modified)}  ${clockTime(file.modified)}`].map((text) =>
        h("span.muted.clip", { role: "gridcell" }, text),
      ),
  );
}

function columnHeads(order) {
  const all = order.length > 0 && selection().length === order.length;
  const head = (sort) =>
    h(
      "button.row",
      {
        role: "columnheader",
        "aria-label": sort,
        onclick: () => Object.assign(ui, { sort, direction: sort === ui.sort ? -ui.direction : 1 }),
      },
      sort,
      sort === ui.sort && icon(ui.direction > 0 ? "sortUp" : "sortDown"),
    );
  return h(
    ".entry.heads",
    { role: "row" },
    checkbox("Select all", all, () => (ui.selected = all ? [] : order)),
    h("span"),
    Object.keys(SORT_KEYS).map(head),
  );
}

function locationBar() {
  const crumb = (name, index, names) => {
    const path = names.slice(0, index + 1).join("/");
    return [
      index > 0 && icon("next"),
      h("button.clip", { onclick: () => go(path), ...dropProps(path) }, name),
    ];
  };
  return h(
    ".toolbar",
    tool("Back", "back", () => show(ui.past.pop()), { disabled: !ui.past.length }),
    tool("Up", "up", () => go(parentOf(ui.folder)), { disabled: !parentOf(ui.folder) }),
    h("nav.crumbs", { "aria-label": "Location" }, ui.folder.split("/").map(crumb)),
    searchBox("Search files", ui),
  );
}

function commandBar() {
  const control = ({ label, glyph, run, disabled }) =>
    ["cut", "copy", "paste"].includes(glyph)
      ? tool(label, glyph, run, { disabled })
      : button(label, run, { glyph, disabled, class: "flat" });
  return h(
    ".toolbar",
    { role: "toolbar" },
    commands().map(control),
    spacer(),
    divider(),
    tool("List view", "list", () => (ui.grid = false), { "aria-pressed": !ui.grid }),
    tool("Grid view", "grid", () => (ui.grid = true), { "aria-pressed": ui.grid }),
  );
}

function sidebar() {
  const place = (path) =>
    navItem(nameOf(path), PLACES[path], path === ui.folder, () => go(path), dropProps(path));
  return h(
    "nav.sidebar",
    { "aria-label": "Places" },
    h("h3", "Places"),
    Object.keys(PLACES).filter(tree.isFolder).map(place),
    spacer(),
    h(
      ".storage.muted",
      h(".meter", h("i", { style: `width:${scene.diskUsed / 5.12}%` })),
      `${scene.diskUsed} GB of 512 GB used`,
    ),
  );
}

export const files = {
  name: "Files",
  glyph: "folder",
  hue: 70,
  title: () => `${nameOf(ui.folder)} – Files`,
  start: () => Object.assign(ui, { folder: scene.folder, grid: scene.fileGrid }),
  get keys() {
    const usable = commands().filter(({ chord, disabled }) => chord && !disabled);
    const step = (by) => () =>
      (ui.selected = [listPaths()[listPaths().indexOf(selection()[0]) + by] ?? selection()[0]]);
    return {
      ...Object.fromEntries(usable.map(({ chord, run }) => [chord, run])),
      "Ctrl+a": () => (ui.selected = listPaths()),
      ArrowDown: step(1),
      ArrowUp: step(-1),
      Enter: () => selection().length === 1 && open(selection()[0]),
    };
  },
  view() {
    while (!tree.isFolder(ui.folder)) show(parentOf(ui.folder)); // it was moved, or its creation was undone
    const shown = listFiles();
    const order = shown.map((file) => file.id);
    const contents = h(
      ".entries.scroll",
      {
        role: "grid",
        key: ui.folder,
        "aria-label": nameOf(ui.folder),
        class: ui.grid ? "as-grid" : "as-list",
        onclick: () => (ui.selected = []),
        oncontextmenu: (event) => ((ui.selected = []), menuAt(event, commands())),
      },
      !ui.grid && columnHeads(order),
      shown.length
        ? shown.map((file) => entry(file, order))
        : emptyState("folder", isSearching() ? "Nothing found" : "This folder is empty"),
    );
    const status = h(
      ".status-bar",
      plural(shown.length, "item"),
      selection().length > 0 && h("span", `${selection().length} selected`),
    );
    return h(".app.files", sidebar(), h(".pane", locationBar(), commandBar(), contents, status));
  },
};
