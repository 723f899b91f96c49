// Pieces that several games share.

import { h, icon } from "../dom.js";

const MAP_WIDTH = 300;
const MOST_ZOOM = 4;

function mostAcross(actions) {
  const longest = Math.max(...actions.map(({ label }) => label.length));
  if (actions[0].icon) return 3;
  return longest <= 2 ? 7 : longest <= 4 ? 5 : longest <= 8 ? 3 : longest <= 24 ? 2 : 1;
}

/** A button for each action, in even rows. `spoken` goes before a bare number, as in "Bid 5". */
export function buttonGrid(actions, spoken = null, most = mostAcross(actions)) {
  const across = Math.ceil(actions.length / Math.ceil(actions.length / most));
  const buttons = actions.map(({ label, icon: name }) =>
    h("button.choice", { "aria-label": spoken && `${spoken} ${label}` }, name && icon(name), label),
  );
  return { element: h(across > 3 ? "div.choices.keypad" : "div.choices", { "--across": across }, buttons), buttons };
}

/** A row of labelled figures. */
export const facts = (...pairs) =>
  h("div.facts", pairs.map(([name, value]) => h("div", h("b", value), h("span", name))));

/**
 * Places on a phone's screen, with margins at each `side` and `end` and at `most` so much height between.
 * A crowded map is zoomed until its places are `apart`, and then scrolls.
 */
export function layOut(positions, { side, end, most, apart }) {
  const [right, top] = [0, 1].map((axis) => Math.max(...positions.map((position) => position[axis])));
  const [across, tall] = [MAP_WIDTH - 2 * side, Math.min(most, top * MAP_WIDTH)];
  const plain = positions.map(([x, y]) => [right ? (across * x) / right : across / 2, top && tall * (1 - y / top)]);
  const gaps = plain.flatMap(([x, y], i) => plain.slice(i + 1).map(([u, v]) => Math.hypot(x - u, y - v)));
  const zoom = Math.min(MOST_ZOOM, Math.max(1, apart / Math.min(...gaps)));
  const spots = plain.map(([x, y]) => [side + zoom * x, end + zoom * y]);
  return { width: zoom * across + 2 * side, height: zoom * tall + 2 * end, zoom, spots };
}
