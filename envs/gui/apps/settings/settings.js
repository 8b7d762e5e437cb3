// Settings: one page per subject, each with a few groups of rows.

import { h } from "../shell/dom.js";
import { icon } from "../shell/icons.js";
import { openDialog } from "../shell/overlays.js";
import { matches, rows, scene, system, tables } from "../shell/store.js";
import {
  avatar,
  button,
  dropdown,
  field,
  hueOf,
  input,
  navItem,
  radio,
  searchBox,
  toggle,
  tool,
} from "../shell/widgets.js";

export const ACCENTS = { Blue: 258, Teal: 205, Green: 152, Orange: 48, Red: 22, Pink: 350, Purple: 300 };
const DEVICE_GLYPHS = { Headphones: "headphones", Keyboard: "keyboard", Mouse: "mouse", Speaker: "sound" };
const PERMISSIONS = { camera: "Camera", microphone: "Microphone", location: "Location" };

const ui = { page: null, query: "" };

const group = (title, ...content) => h("section", title && h("h3", title), h(".group", content));
const row = (lead, label, detail, ...controls) =>
  h(".setting.row", lead, h(".spacer", h(".clip", label), detail && h(".muted.clip", detail)), controls);
const flip = (label, record, name) => toggle(label, record[name], () => (record[name] = !record[name]));
const switchRow = (label, name, detail) => row(null, label, detail, flip(label, system(), name));
const choiceRow = (label, name, options) =>
  row(
    null,
    label,
    null,
    dropdown(label, system()[name], options, (value) => (system()[name] = value)),
  );
const programTile = (name) => h("span.tile", { style: `--hue:${hueOf(name)}`, "aria-hidden": true }, name[0]);

function sliderRow(label, name) {
  const oninput = (event) => (system()[name] = Number(event.target.value));
  const slider = h("input", { type: "range", "aria-label": label, step: 5, value: system()[name], oninput });
  return row(null, label, null, slider, h("span.reading", `${system()[name]}%`));
}

function join(id) {
  const network = tables.networks[id];
  const model = { password: "" };
  const connect = () => {
    network.saved = true;
    system().network = id;
  };
  if (network.saved || !network.password) return connect();
  openDialog({
    title: `Join ${network.name}`,
    confirm: "Join",
    content: () =>
      field("Password", input("Password", model, "password", { type: "password", autofocus: true })),
    submit: () => (model.password === network.password ? connect() : "That password is incorrect."),
  });
}

function networkRow({ id, name, saved, password }) {
  const current = id === system().network;
  const forget = () => {
    tables.networks[id].saved = false;
    if (current) system().network = null;
  };
  return h(
    "div",
    { "data-id": id, role: "group", "aria-label": name },
    row(
      icon("wifi"),
      name,
      current ? h("span.saving", "Connected") : saved ? "Saved" : password ? "Secured" : "Open network",
      password && icon("lock"),
      saved && button("Forget", forget, { class: "flat" }),
      current ? button("Disconnect", () => (system().network = null)) : button("Connect", () => join(id)),
    ),
  );
}

function deviceRow({ id, name, kind, connected }) {
  const remove = () =>
    openDialog({
      title: `Remove ${name}?`,
      confirm: "Remove",
      content: () => h("p", "You will have to pair it again to use it."),
      submit: () => void delete tables.devices[id],
    });
  return h(
    "div",
    { "data-id": id, role: "group", "aria-label": name },
    row(
      icon(DEVICE_GLYPHS[kind]),
      name,
      connected ? h("span.saving", "Connected") : "Not connected",
      button(connected ? "Disconnect" : "Connect", () => (tables.devices[id].connected = !connected)),
      tool("Remove device", "trash", remove),
    ),
  );
}

function renameComputer() {
  const model = { name: system().computer };
  openDialog({
    title: "Rename this computer",
    confirm: "Rename",
    content: () =>
      field("Name", input("Name", model, "name", { maxlength: 60, autofocus: (box) => box.select() })),
    submit: () => (model.name.trim() ? void (system().computer = model.name.trim()) : "Enter a name."),
  });
}

const accentDot = ([name, hue]) =>
  h("button.accent", {
    role: "radio",
    "aria-label": name,
    title: name,
    "aria-checked": name === system().accent,
    style: `--hue:${hue}`,
    onclick: () => (system().accent = name),
  });

const themeChoice = (theme) =>
  radio(
    theme,
    theme === system().theme,
    () => (system().theme = theme),
    h("span.spacer", theme),
    h("span.miniature", { class: theme }),
  );

const permissionRow = ({ id, name }) =>
  row(
    programTile(name),
    name,
    null,
    Object.entries(PERMISSIONS).map(([key, label]) =>
      h(".permission", flip(`${label} for ${name}`, tables.programs[id], key)),
    ),
  );

// Each page by its title: [icon, extra search words, content].
const PAGES = {
  "Wi-Fi": [
    "wifi",
    "network internet wifi wireless",
    () => [
      group(null, switchRow("Use Wi-Fi", "wifi", "Find and join wireless networks")),
      system().wifi && group("Networks", rows("networks").map(networkRow)),
    ],
  ],
  Bluetooth: [
    "bluetooth",
    "devices",
    () => [
      group(null, switchRow("Use Bluetooth", "bluetooth", `Visible as “${system().computer}”`)),
      system().bluetooth && group("My devices", rows("devices").map(deviceRow)),
    ],
  ],
  Notifications: [
    "bell",
    "do not disturb lock screen",
    () => [
      group(
        null,
        switchRow("Do not disturb", "quiet", "Silence every banner and sound"),
        switchRow("Show on lock screen", "lockScreen"),
      ),
      group(
        "Applications",
        rows("programs").map(({ id, name }) =>
          row(
            programTile(name),
            name,
            null,
            flip(`Notifications from ${name}`, tables.programs[id], "notifications"),
          ),
        ),
      ),
    ],
  ],
  Appearance: [
    "palette",
    "theme dark light accent color",
    () => [
      group(
        "Theme",
        h(".setting.row", { role: "radiogroup", "aria-label": "Theme" }, ["Light", "Dark"].map(themeChoice)),
      ),
      group(null, row(null, "Accent color", system().accent, Object.entries(ACCENTS).map(accentDot))),
    ],
  ],
  Display: [
    "display",
    "brightness night light sleep screen",
    () => [
      group(
        null,
        sliderRow("Brightness", "brightness"),
        switchRow("Night light", "nightLight", "Warmer colors after sunset"),
      ),
      group(
        "Power",
        choiceRow("Turn off screen after", "sleep", scene.sleepTimes),
        switchRow("Battery saver", "batterySaver", "Limit background activity"),
      ),
    ],
  ],
  Sound: [
    "sound",
    "volume alert",
    () => [
      group(
        "Output",
        sliderRow("Volume", "volume"),
        switchRow("Mono audio", "mono", "Play both channels through each speaker"),
      ),
      group("Alerts", sliderRow("Alert volume", "alertVolume")),
    ],
  ],
  Privacy: [
    "shield",
    "permissions camera microphone location",
    () => [
      group(
        "App permissions",
        row(
          null,
          h("span.muted", "Application"),
          null,
          Object.values(PERMISSIONS).map((label) => h(".permission.muted", label)),
        ),
        rows("programs").map(permissionRow),
      ),
    ],
  ],
  "Date & time": [
    "globe",
    "zone clock week",
    () => [
      group(
        null,
        choiceRow("Time zone", "zone", scene.zones),
        switchRow("24-hour clock", "clock24"),
        choiceRow("First day of the week", "weekStart", ["Monday", "Saturday", "Sunday"]),
      ),
    ],
  ],
  About: [
    "info",
    "computer name rename updates",
    () => [
      group(
        null,
        row(null, "Computer name", system().computer, button("Rename", renameComputer)),
        switchRow("Automatic updates", "updates", "Install updates overnight"),
      ),
      group(
        "Hardware",
        Object.entries({
          Processor: "8 cores, 3.2 GHz",
          Memory: "16 GB",
          Storage: `${scene.diskUsed} GB of 512 GB used`,
        }).map(([label, value]) => row(null, label, null, h("span.muted", value))),
      ),
    ],
  ],
};

export const settings = {
  name: "Settings",
  glyph: "gear",
  hue: 215,
  title: () => "Settings",
  start: () => (ui.page = scene.settingsPage),
  view() {
    const found = Object.entries(PAGES).filter(([title, [, words]]) => matches(ui.query, title, words));
    return h(
      ".app.settings",
      h(
        "nav.sidebar",
        { "aria-label": "Settings pages" },
        h(".row.profile", avatar(scene.user), h(".clip", h("b", scene.user), h(".muted", "Local account"))),
        searchBox("Search settings", ui),
        found.map(([title, [glyph]]) => navItem(title, glyph, title === ui.page, () => (ui.page = title))),
      ),
      h(".scroll", { key: ui.page }, h(".settings-page", h("h1", ui.page), PAGES[ui.page][2]())),
    );
  },
};
