// Product pictures, drawn from a few flat shapes in the product's colour.

import { h } from "../shell/dom.js";

export const COLORS = {
  Black: "#33373e",
  White: "#dcdfe4",
  Navy: "#2d4a7c",
  Red: "#c8443c",
  Green: "#4c8461",
  Sand: "#cdb48a",
  Teal: "#2b8c94",
  Orange: "#e28534",
};

const [SHADE, SHINE, STEEL, DARK, GLOW] = ["#00000038", "#ffffff48", "#aab0ba", "#23262b", "#ffe9a8"];
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const slab = (x, y, w, t, r) =>
  `M${x + r} ${y}h${w - 2 * r}q${r} 0 ${r} ${r}v${t - 2 * r}q0 ${r} ${-r} ${r}h${2 * r - w}q${-r} 0 ${-r} ${-r}v${2 * r - t}q0 ${-r} ${r} ${-r}z`;
const keys = [0, 1, 2]
  .flatMap((row) => Array.from({ length: 9 }, (_, key) => slab(11 + key * 8.8, 47 + row * 8, 7, 6, 1)))
  .join("");

// Each layer is a path and its fill; one without a fill takes the product's colour.
const DRAWINGS = {
  Headphones: [
    ["M19 60V46a31 31 0 0 1 62 0v14h-6V46a25 25 0 0 0-50 0v14z"],
    [slab(27, 50, 11, 35, 5) + slab(62, 50, 11, 35, 5), DARK],
    [slab(14, 53, 17, 29, 7) + slab(69, 53, 17, 29, 7)],
    [slab(18, 59, 3, 16, 1) + slab(79, 59, 3, 16, 1), SHINE],
  ],
  Speaker: [
    [slab(28, 14, 44, 73, 8)],
    [disc(50, 63, 16) + disc(50, 31, 8), SHADE],
    [disc(50, 63, 12) + disc(50, 31, 5), DARK],
    [disc(50, 63, 4), STEEL],
  ],
  Keyboard: [
    [slab(6, 42, 88, 40, 5)],
    [keys + slab(29, 71, 42, 6, 1) + slab(11, 71, 16, 6, 1) + slab(73, 71, 15, 6, 1), "#ffffffb0"],
    [slab(6, 80, 88, 4, 2), SHADE],
  ],
  Mouse: [
    [slab(30, 20, 40, 66, 20)],
    ["M49.4 20h1.2v27H70v1.2H30V47h19.4z", SHADE],
    [slab(47, 28, 6, 13, 3), DARK],
    [slab(35, 54, 3, 18, 1), SHINE],
  ],
  Lamp: [
    [slab(48, 48, 4, 36, 1), STEEL],
    [disc(50, 51, 8), GLOW],
    ["M37 14h26l12 37H25z" + slab(33, 81, 34, 6, 3)],
    ["M40 14h5l-6 37h-8z", SHINE],
  ],
  Chair: [
    ["M31 62h4l-5 26h-3zM65 62h4l4 26h-3zM35 42h3v16h-3zM62 42h3v16h-3z", "#a9784a"],
    [slab(29, 13, 42, 33, 9) + slab(24, 54, 52, 11, 5)],
    [disc(42, 29, 1.5) + disc(58, 29, 1.5) + slab(26, 62, 48, 3, 1), SHADE],
  ],
  Kettle: [
    [
      "M66 34h13q6 0 6 7v22q0 7-14 9v-6q8-1 8-5V40H66z" + slab(25, 81, 50, 6, 2) + slab(45, 19, 10, 8, 3),
      DARK,
    ],
    ["M35 26h30q3 0 4 5l5 50H26l3-37-13-14h15z"],
    ["M37 34h4l-3 40h-5z", SHINE],
    [slab(58, 44, 5, 26, 2), SHADE],
  ],
  Mug: [
    ["M66 40h7a15 15 0 0 1 0 30h-7v-6h7a9 9 0 0 0 0-18h-7z"],
    ["M22 30h46v45q0 11-11 11H33q-11 0-11-11z"],
    ["M22 30a23 5 0 1 0 46 0a23 5 0 1 0-46 0", "#4b3426"],
    [slab(28, 42, 4, 32, 2), SHINE],
  ],
  Backpack: [
    ["M40 22v-3a10 8 0 0 1 20 0v3h-4v-3a6 4 0 0 0-12 0v3z" + slab(19, 54, 62, 27, 5), DARK],
    ["M25 42q0-22 25-22t25 22v37q0 8-8 8H33q-8 0-8-8z"],
    [slab(33, 56, 34, 24, 4), SHADE],
    [slab(36, 62, 28, 2, 1) + slab(45, 35, 10, 9, 2), SHINE],
  ],
  Bottle: [
    [slab(42, 10, 16, 12, 3), STEEL],
    ["M43 22h14q0 4 5 8t4 11v40q0 6-6 6H40q-6 0-6-6V41q-1-7 4-11t5-8z"],
    [slab(39, 40, 3, 36, 1), SHINE],
    ["M34 78h32v3q0 6-6 6H40q-6 0-6-6z", SHADE],
  ],
};

export const picture = (kind, color) =>
  h(
    ".product-picture",
    h(
      "svg",
      { viewBox: "0 0 100 100", "aria-hidden": true },
      h("ellipse", { cx: 50, cy: 88, rx: 34, ry: 3, fill: "#00000018" }),
      DRAWINGS[kind].map(([d, fill = COLORS[color]]) => h("path", { d, fill })),
    ),
  );
