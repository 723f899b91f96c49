// Two-player matrix games: the two choices face each other.

import { count, h, icon, number } from "../dom.js";
import { buttonGrid } from "./parts.js";

// No emblem shows an action, which would make it a focal point.
const EMBLEMS = { rock_paper_scissors: "cycle", stag_hunt: "forest", battle: "ticket", coordination: "pair" };
const BEATS = { rock: "scissors", paper: "rock", scissors: "paper" };

const HEADLINES = {
  rock_paper_scissors: (own, other) =>
    own === other ? "A tie" : BEATS[own.icon] === other.icon ? "You win" : "You lose",
  stag_hunt(own, other) {
    if (own.icon === "hare") return own === other ? "You each caught a hare" : "You caught a hare";
    return own === other ? "You caught the stag" : "The stag got away";
  },
  battle: (own, other) => (own === other ? `Together at the ${own.icon}` : "You missed each other"),
  coordination: (own, other) => (own === other ? "You matched" : "No match"),
};

const side = (who, action) =>
  h("div.side", action.icon && icon(action.icon), h("div", h("span", who), h("b", action.label)));

export function matrix(screen) {
  const { theirs, chances } = screen.board;
  const theirAction = (result) => result.others && theirs[result.others[0]];

  function result(round) {
    const [own, other] = [screen.actions[round.action], theirAction(round)];
    const prize = chances > 0 && (round.payoff > 0 ? "You won the prize" : "No prize");
    if (!other) {
      return {
        headline: prize || `You chose ${own.label}`,
        words: `You chose ${own.label}. The other player's choice isn't shown.`,
        picture: h("div.versus", side("You", own), side("They", { icon: "hidden", label: "Hidden" })),
      };
    }
    const [ownCell, theirCell] = screen.table.cells[round.action][round.others[0]];
    const choices = `You chose ${own.label}, and they chose ${other.label}.`;
    const picture = h("div.versus", side("You", own), side("They", other));
    if (prize) {
      const draw = `You had ${count(ownCell, "chance")} in ${chances}, and drew ${number(round.chance[0])}.`;
      return { headline: prize, picture, words: choices, caption: draw };
    }
    // The stories are told only where both players have the same actions.
    const headline = HEADLINES[screen.theme]?.(own, screen.actions[round.others[0]]);
    return {
      headline: headline ?? `You got ${number(ownCell)}, they got ${number(theirCell)}`,
      words: choices,
      picture,
    };
  }

  return {
    emblem: EMBLEMS[screen.theme] ?? "matrix",
    board: () => buttonGrid(screen.actions),
    result,
    tableFirst: screen.theme !== "rock_paper_scissors",
    columns: screen.feedback === "own" ? [] : [["They", (round) => theirAction(round)?.label]],
    cell: (round) => round.others && [round.action, round.others[0]],
    picture: () =>
      screen.actions[0].icon &&
      h(
        "div.cast",
        screen.actions.map((action) => icon(action.icon)),
      ),
  };
}
