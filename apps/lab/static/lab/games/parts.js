// Pieces that several games share.

import { h, icon } from "../dom.js";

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
  return {
    element: h(across > 3 ? "div.choices.keypad" : "div.choices", { "--across": across }, buttons),
    buttons,
  };
}

/** A row of labelled figures. */
export const facts = (...pairs) =>
  h(
    "div.facts",
    pairs.map(([name, value]) => h("div", h("b", value), h("span", name))),
  );
