// The file tree: records keyed by their path, under `Home` or `Trash`.

import { change, plural, rows, showNotice, scene, tables } from "../shell/store.js";

// Copying all files doubles their number each time, and without a limit would hang the page.
const MAX_FILES = 300;

export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);
export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);
export const isFolder = (path) => path === "Home" || path === "Trash" || tables.files[path]?.folder === true;
export const childrenOf = (folder) => rows("files").filter(({ id }) => parentOf(id) === folder);
export const newRecord = (fields) => ({
  folder: false,
  size: 0,
  modified: scene.now,
  text: "",
  origin: null,
  ...fields,
});

/** Why `name` cannot be given to something in `folder`, if it cannot. */
export function nameProblem(folder, name) {
  if (!name) return "Enter a name.";
  if (name.includes("/")) return "A name cannot contain “/”.";
  return `${folder}/${name}` in tables.files ? `“${name}” already exists here.` : null;
}

export function freePath(folder, name) {
  let path = `${folder}/${name}`;
  for (let n = 2; path in tables.files; n++) path = `${folder}/${name.replace(/(\.[^.]*)?$/, ` (${n})$1`)}`;
  return path;
}

/** Whether `count` more files fit. If not, the user is told. */
export function hasRoom(count) {
  const fits = Object.keys(tables.files).length + count <= MAX_FILES;
  if (!fits) showNotice("There is not enough space on the disk");
  return fits;
}

const branch = (root) => Object.keys(tables.files).filter((path) => within(path, root));
const erase = (root) => branch(root).forEach((path) => delete tables.files[path]);

function duplicate(from, to) {
  for (const path of branch(from)) tables.files[to + path.slice(from.length)] = { ...tables.files[path] };
}

function relocate(from, folder) {
  const to = freePath(folder, nameOf(from));
  duplicate(from, to);
  erase(from);
  tables.files[to].origin = folder === "Trash" ? parentOf(from) : null;
}

/** Applies one undoable change to all the paths. A path that already went with its folder is skipped. */
function changeEach(paths, apply, outcome) {
  const applyAll = () => paths.forEach((path) => path in tables.files && apply(path));
  if (paths.length) change(["files"], applyAll, `${plural(paths.length, "item")} ${outcome}`);
}

export function move(paths, folder) {
  const movable = paths.filter((path) => parentOf(path) !== folder && !within(folder, path));
  changeEach(movable, (path) => relocate(path, folder), `moved to ${nameOf(folder)}`);
}

export function copy(paths, folder) {
  if (paths.some((path) => within(folder, path))) return showNotice("A folder cannot be copied into itself");
  if (!hasRoom(paths.flatMap(branch).length)) return;
  changeEach(paths, (path) => duplicate(path, freePath(folder, nameOf(path))), `copied to ${nameOf(folder)}`);
}

export const destroy = (paths) => changeEach(paths, erase, "deleted");

export function restore(paths) {
  const home = ({ origin }) => (origin && isFolder(origin) ? origin : "Home");
  changeEach(paths, (path) => relocate(path, home(tables.files[path])), "restored");
}

export const rename = (path, name) =>
  changeEach([path], () => (duplicate(path, `${parentOf(path)}/${name}`), erase(path)), "renamed");

export const makeFolder = (path) =>
  hasRoom(1) && change(["files"], () => (tables.files[path] = newRecord({ folder: true })));
