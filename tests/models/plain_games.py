"""One game of each family, written out by hand, so that the plain models share no code with the library.

`others` and `chance` are lists, as in a row of the choices table, and actions are their names.
"""

import itertools
import math

import numpy as np
import pandas as pd


class Game:
    roles = ("player",)
    source = None  # how the library is told of this game
    equilibria = ()

    def earned(self, role, action, others, chance):
        return self.payoff(role, action, others, chance)

    def shown(self, action, chance, feedback):
        return feedback != "own"

    def known(self, role, action, chance, feedback):
        return set(self.actions(role)) if self.shown(action, chance, feedback) else {action}

    def draw_chance(self, rng):
        return []

    def expected(self, role, mixtures, transform=lambda payoff: payoff):
        """Each action's mean payoff when every role plays its mixture."""
        return [
            sum(
                weight * transform(self.payoff(role, action, *case))
                for weight, *case in self.cases(role, mixtures)
            )
            for action in self.actions(role)
        ]

    def cases(self, role, mixtures):
        """Every way that the others and chance may move, with its probability."""
        for moves in itertools.product(*(mixtures[rival].items() for rival in self.rivals(role))):
            yield math.prod(share for _, share in moves), [action for action, _ in moves], []

    def draw_others(self, role, rng):
        return [rng.choice(self.actions(rival)) for rival in self.rivals(role)]

    def uniform(self):
        return {role: dict.fromkeys(self.actions(role), 1 / len(self.actions(role))) for role in self.roles}

    def lowest(self, role):
        cases = list(self.cases(role, self.uniform()))
        return min(self.payoff(role, action, *case[1:]) for action in self.actions(role) for case in cases)

    def mean(self, role):
        return np.mean(self.expected(role, self.uniform()))

    def mean_absolute(self, role):
        return np.mean(self.expected(role, self.uniform(), abs))


class Matrix(Game):
    def __init__(self, actions, payoffs, roles=None, chances=0, equilibria=()):
        self.source = {"actions": actions, "payoffs": payoffs}
        self.source |= ({"roles": roles} if roles else {}) | ({"chances": chances} if chances else {})
        self.roles, self.chances, self.equilibria = tuple(roles or self.roles), chances, equilibria
        self.names, self.table = actions if roles else [actions], payoffs

    def shifted(self, plus=0, times=1):
        payoffs = (np.array(self.table) * times + plus).tolist()
        return Matrix(self.source["actions"], payoffs, self.source.get("roles"), equilibria=self.equilibria)

    def actions(self, role):
        return self.names[self.roles.index(role)]

    def rivals(self, role):
        return [self.roles[-1 - self.roles.index(role)]]

    def cell(self, role, action, other):
        own, theirs = self.actions(role).index(action), self.actions(*self.rivals(role)).index(other)
        if len(self.roles) == 1:
            return self.table[own][theirs]
        return self.table[own][theirs][0] if role == self.roles[0] else self.table[theirs][own][1]

    def payoff(self, role, action, others, chance):
        return self.cell(role, action, others[0]) / (self.chances or 1)

    def earned(self, role, action, others, chance):
        cell = self.cell(role, action, others[0])
        return float(chance[0] <= cell) if self.chances else cell

    def lowest(self, role):
        return 0 if self.chances else super().lowest(role)

    def outcome(self, others, chance):
        return others[0]

    def draw_chance(self, rng):
        return [rng.integers(1, self.chances + 1)] if self.chances else []


class MinimumEffort(Game):
    source = "minimum_effort"

    def actions(self, role):
        return list("1234567")

    def payoff(self, role, action, others, chance):
        return 60 + 20 * min(map(int, [action, *others])) - 10 * int(action)

    def outcome(self, others, chance):
        return min(others)

    def rivals(self, role):
        return [role] * 3

    def draw_others(self, role, rng):
        return list(rng.choice(list("1234567"), 3, p=np.arange(1, 8) / 28))


class RouteChoice(Game):
    source = "route_choice"

    def actions(self, role):
        return ["main road", "side road"]

    def payoff(self, role, action, others, chance):
        drivers = 1 + others.count(action)
        return 40 - (6 + 2 * drivers if action == "main road" else 12 + 3 * drivers)

    def outcome(self, others, chance):
        """What matters is which road would have been quicker."""
        return max(self.actions(None), key=lambda action: self.payoff(None, action, others, chance))

    def cases(self, role, mixtures):
        main, side = mixtures[role].values()
        for count in range(18):
            others = ["main road"] * count + ["side road"] * (17 - count)
            yield math.comb(17, count) * main**count * side ** (17 - count), others, []

    def draw_others(self, role, rng):
        return list(rng.choice(self.actions(role), 17, p=[2 / 3, 1 / 3]))


class FirstPrice(Game):
    source = "first_price"
    roles = ("bidder 1", "bidder 2", "bidder 3")

    def actions(self, role):
        return [str(bid) for bid in range(11)]

    def rivals(self, role):
        return [other for other in self.roles if other != role]

    def payoff(self, role, action, others, chance):
        surplus = (8, 6, 7)[self.roles.index(role)] - int(action)
        return surplus / (1 + others.count(action)) if int(action) >= max(map(int, others)) else 0

    def outcome(self, others, chance):
        return max(map(int, others))


class Street(Game):
    source = "hotelling"
    roles = ("vendor",)

    def actions(self, role):
        return list("ABCDE")

    def rivals(self, role):
        return [role] * 2

    def payoff(self, role, action, others, chance):
        walks = [[abs(ord(stand) - ord(home)) for stand in (action, *others)] for home in "ABCDE"]
        return sum(12 / walk.count(walk[0]) for walk in walks if walk[0] == min(walk))

    def outcome(self, others, chance):
        return max("ABCDE", key=lambda action: self.payoff(None, action, others, chance))


class Lemons(Game):
    source = "lemons"
    roles = ("buyer",)
    equilibria = ({"buyer": {"3": 1}},)

    def actions(self, role):
        return [str(bid) for bid in range(11)]

    def payoff(self, role, action, others, chance):
        return chance[0] + 3 - int(action) if int(action) > chance[0] else 0

    def shown(self, action, chance, feedback):
        return feedback != "own" or int(action) > chance[0]

    def known(self, role, action, chance, feedback):
        """A buyer who was refused knows that every lower bid would have been refused too."""
        highest = 10 if self.shown(action, chance, feedback) else int(action)
        return {str(bid) for bid in range(highest + 1)}

    def outcome(self, others, chance):
        return int(chance[0])

    def cases(self, role, mixtures):
        return [(1 / 101, [], [tenths / 10]) for tenths in range(101)]

    def draw_others(self, role, rng):
        return []

    def draw_chance(self, rng):
        return [rng.integers(101) / 10]


RPS = Matrix(
    ["rock", "paper", "scissors"],
    [[1, 0, 2], [2, 1, 0], [0, 2, 1]],
    equilibria=[{"player": {"rock": 1 / 3, "paper": 1 / 3, "scissors": 1 / 3}}],
)
# The roles differ in their number of actions and in their stakes, and digits name actions out of order.
UNEVEN = Matrix(
    [["2", "1"], ["x", "y", "z"]],
    [[[3, -3], [-1, 1], [0, -7]], [[-9, 9], [3, -3], [2.5, -6]]],
    ["row", "column"],
    equilibria=[{"row": {"2": 3 / 4, "1": 1 / 4}, "column": {"x": 1 / 4, "y": 3 / 4}}],
)
STAG_HUNT = Matrix(
    ["stag", "hare"],
    [[45, 0], [40, 20]],
    equilibria=[{"player": {"stag": share, "hare": 1 - share}} for share in (0, 0.8, 1)],
)
LOTTERY = Matrix(
    [["A", "B"], ["A", "B"]],
    [[[3, 7], [8, 2]], [[4, 6], [1, 9]]],
    ["row", "column"],
    chances=10,
    equilibria=[{"row": {"A": 3 / 8, "B": 5 / 8}, "column": {"A": 7 / 8, "B": 1 / 8}}],
)
GAMES = {
    "rps": RPS,
    "uneven": UNEVEN,
    "stag_hunt": STAG_HUNT,
    "lottery": LOTTERY,
    "minimum_effort": MinimumEffort(),
    "route_choice": RouteChoice(),
    "first_price": FirstPrice(),
    "street": Street(),
    "lemons": Lemons(),
}


def untidy_table(game, feedback="actions", subjects=6, rounds=14, seed=0):
    """Habitual random play, in shuffled rows: ragged blocks, changing roles, timeouts and lost outcomes."""
    rng, rows = np.random.default_rng(seed), []
    for subject, block in itertools.product(range(subjects), (1, 2)):
        role, action = game.roles[(subject + block) % len(game.roles)], None
        for number in range(rng.integers(rounds // 2, rounds) + 1):
            action = action if action and rng.random() < 0.4 else rng.choice(game.actions(role))
            timed_out, lost = rng.random(2) < 0.1
            rows.append(
                {
                    "subject": f"s{subject}",
                    "cohort": subject,
                    "block": block,
                    "round": number + 1,
                    "role": role if len(game.roles) > 1 else "",
                    "action": "" if timed_out else str(action),
                    "others": "" if lost else "|".join(game.draw_others(role, rng)),
                    "chance": "" if lost else "|".join(map(str, game.draw_chance(rng))),
                    "feedback": feedback,
                    "source": "timeout" if timed_out else "human",
                }
            )
    return pd.DataFrame(rows).sample(frac=1, random_state=seed).reset_index(drop=True)
