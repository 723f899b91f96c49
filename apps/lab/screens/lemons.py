"""Buyer and seller, against computer sellers."""

from typing import Any

import numpy as np

from analysis.games.lemons import BIDS, HIGHEST_VALUE, Lemons
from apps.lab.screens.questions import Question, numeric
from apps.lab.screens.screen import Screen, payoff_table
from apps.lab.screens.terms import Options
from apps.lab.screens.words import number, points

_EXAMPLE_VALUES = np.array([0.5, 2.5, 4.5, 6.5, 8.5])


class LemonsScreen(Screen[Lemons]):
    def prompt(self) -> str:
        return "What is your bid?"

    def rules(self) -> list[str]:
        sellers, premium = self.game.sellers, self.game.premium
        meet = (
            "a new seller, who has one item" if sellers == 1 else f"{sellers} new sellers, each with one item"
        )
        rules = [
            f"You are a buyer. Each round you meet {meet}. Sellers are played by the computer.",
            f"An item's value to its seller is drawn afresh from 0, 0.1, 0.2 and so on up to {HIGHEST_VALUE}, "
            f"all equally likely. To you it is worth that value plus {number(premium)}.",
            f"You bid a whole number from 0 to {HIGHEST_VALUE} without seeing the value. The seller sells "
            "only if your bid is higher than their value.",
            f"If you buy, you pay your bid and earn the seller's value + {number(premium)} − your bid, which "
            "can be a loss. If you don't buy, you earn 0.",
        ]
        if sellers > 1:
            rules.append(
                f"Your one bid goes to all {sellers} sellers. Your points for the round are your total profit "
                f"divided by {sellers}."
            )
        return rules

    def feedback(self, feedback: str, options: Options) -> str:
        if feedback == "own":
            return "After each round you see your points, and the seller's value only for an item that you bought."
        if self.game.sellers == 1:
            text = "After each round you see your points and the seller's value, whether or not you bought."
        elif options.recap:
            text = (
                "After each round you see the sellers' values, how many items you bought, their average value "
                "and your total profit."
            )
        else:
            text = "After each round you see each seller's value and your profit from each."
        return text + " You also see what each other bid would have earned." * (feedback == "forgone")

    def table(self) -> dict[str, Any]:
        return payoff_table(
            "Examples of your profit on one item",
            ("Your bid", self.game.actions[0]),
            ("The seller's value", [number(value) for value in _EXAMPLE_VALUES]),
            self.game.profits(_EXAMPLE_VALUES).T.round(10).tolist(),
        )

    def board(self) -> dict[str, Any]:
        return {"premium": self.game.premium, "sellers": self.game.sellers, "highest": int(BIDS[-1])}

    def questions(self) -> list[Question]:
        return [self._question(6, 5.2), self._question(9, 1.5), self._question(4, 7.3)]

    def _question(self, bid: int, value: float) -> Question:
        premium = self.game.premium
        why = (
            f"Your bid is higher than the value, so you buy. The item is worth {number(value)} + "
            f"{number(premium)} to you, and you pay {points(bid)}."
            if bid > value
            else "Your bid is not higher than the value, so the seller keeps the item and you pay nothing."
        )
        return numeric(
            f"You bid {bid}, and a seller's value is {number(value)}. What is your profit on that item?",
            self.game.profits(np.array([value]))[0, bid],
            [value + premium - bid, value - bid, value + premium, 0, -bid],
            why,
        )
