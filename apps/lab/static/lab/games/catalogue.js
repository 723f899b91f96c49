// Each family of games draws itself. Given the description from apps/lab/screens, it returns:
//
//   emblem      the name of an icon
//   board()     {element, buttons (one for each action), update?(turn, lastResult) -> words to announce}
//   result(r)   {headline, picture?, words?, caption?} for a round that the player chose in; `words` stand
//               in for the picture on a screen reader
//   columns     the history's columns between the choice and the points: [title, result -> text or null]
//   ownColumn?  the title of the choice's column
//   cell?(r)    the [row, column] of the payoff table that a round ended in, or null
//   picture?()  a figure for the instructions
//   backdrop?() a figure that stays in view before the first round and after a missed one
//   tableFirst? true where players need the payoff table more than the history
//   compact?    true where results are drawn on the board, so that their card can be low

import { auction } from "./auction.js";
import { congestion } from "./congestion.js";
import { hotelling } from "./hotelling.js";
import { humanSeller } from "./human_seller.js";
import { lemons } from "./lemons.js";
import { matrix } from "./matrix.js";
import { minimumEffort } from "./minimum_effort.js";

const FAMILIES = {
  auction,
  congestion,
  hotelling,
  lemons,
  lemons_human_seller: humanSeller,
  matrix,
  minimum_effort: minimumEffort,
};

export const gameFor = (screen) => FAMILIES[screen.family](screen);
