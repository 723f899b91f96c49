"""Every model and baseline, slowly and from its equations. Nothing here imports the library."""

import math
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import pandas as pd


class Round(NamedTuple):
    subject: str
    role: str
    fresh: bool
    action: str
    others: list
    chance: list
    feedback: str
    complete: bool


class Seen(NamedTuple):
    chosen: str
    payoffs: dict  # only those that the player could work out
    outcome: object  # None if they couldn't tell


def rounds_of(table):
    """The rows with a choice, in the order of play."""
    place = None
    for row in table.sort_values([key for key in ("subject", "block", "round") if key in table]).itertuples():
        action, others, chance, role = (
            "" if pd.isna(cell := getattr(row, key, "")) else str(cell)
            for key in ("action", "others", "chance", "role")
        )
        if action:
            before, place = place, (row.subject, getattr(row, "block", 1))
            draws = [float(draw) for draw in chance.split("|") if draw]
            moves, feedback = others.split("|") if others else [], getattr(row, "feedback", "actions")
            yield Round(
                row.subject, role, place != before, action, moves, draws, feedback, bool(others or chance)
            )


def role_in(game, turn):
    return turn.role if len(game.roles) > 1 else game.roles[0]


def seen_in(game, turn):
    role, case = role_in(game, turn), (turn.others, turn.chance)
    known = game.known(role, turn.action, turn.chance, turn.feedback)
    payoffs = {action: game.payoff(role, action, *case) for action in known}
    payoffs[turn.action] = game.earned(role, turn.action, *case)
    shown = game.shown(turn.action, turn.chance, turn.feedback)
    return Seen(turn.action, payoffs, game.outcome(*case) if shown else None)


@cache
def stakes(game, role):
    return game.lowest(role), game.mean(role), game.mean_absolute(role)


def softmax(logits):
    top = max(logits.values())
    total = sum(math.exp(logit - top) for logit in logits.values())
    return {action: math.exp(logit - top) / total for action, logit in logits.items()}


class Player:
    def __init__(self, game, role, values):
        self.game, self.role, self.values, self.last = game, role, values, None
        self.actions = game.actions(role)
        self.lowest, self.mean, self.mean_absolute = stakes(game, role)
        self.start()

    def start(self):
        pass

    def update(self, seen):
        pass

    def trembling(self, mixture):
        tremble = self.values["tremble"]
        return {a: (1 - tremble) * mixture.get(a, 0) + tremble / len(self.actions) for a in self.actions}


class Logit(Player):
    def start(self):
        prefix = f"start.{self.role}." if len(self.game.roles) > 1 else "start."
        self.attraction = {a: self.origin() + self.values.get(prefix + a, 0) for a in self.actions}

    def origin(self):
        return 0

    def probabilities(self):
        sensitivity, stickiness = self.values["sensitivity"], self.values.get("stickiness", 0)
        return softmax(
            {a: sensitivity * self.attraction[a] + stickiness * (a == self.last) for a in self.actions}
        )


class MultiplicativeWeights(Logit):
    def update(self, seen):
        for a in self.actions:
            self.attraction[a] += seen.payoffs.get(a, self.mean)


class Recency(Logit):
    def origin(self):
        return self.mean

    def update(self, seen):
        for a, payoff in seen.payoffs.items():
            self.attraction[a] += self.values["recency"] * (payoff - self.attraction[a])


class QLearning(Recency):
    def update(self, seen):
        super().update(seen._replace(payoffs={seen.chosen: seen.payoffs[seen.chosen]}))


class Ewa(Logit):
    experience = 1

    def update(self, seen):
        weights = {a: 1 if a == seen.chosen else self.values["imagination"] for a in self.actions}
        self.step(seen, self.values["retention"], self.values["cumulation"], weights)

    def step(self, seen, retention, cumulation, weights):
        before = self.experience
        self.experience = retention * (1 - cumulation) * before + 1
        for a in self.actions:
            reward = weights[a] * (seen.payoffs.get(a, self.mean) - self.lowest)
            self.attraction[a] = (retention * before * self.attraction[a] + reward) / self.experience


class FictitiousPlay(Ewa):
    def update(self, seen):
        self.step(seen, self.values["retention"], 0, dict.fromkeys(self.actions, 1))


class SelfTuningEwa(Ewa):
    def start(self):
        super().start()
        self.history = Counter()

    def update(self, seen):
        self.history[seen.outcome] += 1
        total = self.history.total()
        surprise = sum((count / total - (key == seen.outcome)) ** 2 for key, count in self.history.items())
        weights = {a: seen.payoffs[a] >= seen.payoffs[seen.chosen] for a in self.actions}
        self.step(seen, 1 - surprise / 2, 0, weights)


class Reinforcement(Player):
    def start(self):
        first = self.values["strength"] * self.mean_absolute / len(self.actions)
        self.propensity = dict.fromkeys(self.actions, first)

    def update(self, seen):
        reward, spill = seen.payoffs[seen.chosen] - self.lowest, self.values["experimentation"]
        for a in self.actions:
            share = 1 - spill if a == seen.chosen else spill / (len(self.actions) - 1)
            self.propensity[a] = (1 - self.values["forgetting"]) * self.propensity[a] + share * reward

    def probabilities(self):
        total = sum(self.propensity.values())
        return {a: self.propensity[a] / total for a in self.actions}


class RegretMatching(Player):
    def start(self):
        self.regret = dict.fromkeys(self.actions, 0)

    def update(self, seen):
        for a, payoff in seen.payoffs.items():
            self.regret[a] += payoff - seen.payoffs[seen.chosen]

    def probabilities(self):
        positive = {a: regret for a, regret in self.regret.items() if regret > 1e-9}
        weights = positive or ({self.last: 1} if self.last else dict.fromkeys(self.actions, 1))
        return self.trembling({a: weight / sum(weights.values()) for a, weight in weights.items()})


class Uniform(Player):
    def probabilities(self):
        return dict.fromkeys(self.actions, 1 / len(self.actions))


class Inertia(Uniform):
    def probabilities(self):
        if self.last is None:
            return super().probabilities()
        repeat = self.values["repeat"]
        return {a: repeat if a == self.last else (1 - repeat) / (len(self.actions) - 1) for a in self.actions}


class Nash(Player):
    def probabilities(self):
        return self.trembling(self.values["profile"][self.role])


class Qre(Player):
    def probabilities(self):
        return quantal_response(self.game, self.values["sensitivity"])[self.role]


@cache
def quantal_response(game, sensitivity):
    """Damped iteration, which settles where the sensitivity is low enough for one fixed point."""
    mixtures = game.uniform()
    for _ in range(5000):
        change = 0
        for role in game.roles:
            logits = [sensitivity * payoff for payoff in game.expected(role, mixtures)]
            for a, reply in softmax(dict(zip(game.actions(role), logits, strict=True))).items():
                change += abs(reply - mixtures[role][a])
                mixtures[role][a] += (reply - mixtures[role][a]) / 2
        if change < 1e-7:
            return mixtures
    raise AssertionError("the iteration didn't settle")


class Shares(Uniform):
    """A mixture for each case, in proportion to the counts in `values`."""

    def probabilities(self):
        counts = self.values.get(self.case())
        return (
            {a: counts[self.move(a)] / counts.total() for a in self.actions}
            if counts
            else super().probabilities()
        )

    def move(self, action):
        return action


class FixedMix(Shares):
    def case(self):
        return self.role


class ConditionalResponse(Shares):
    """In rock-paper-scissors a case is a win, a tie or a loss, and a move is a turn from the last action."""

    outcome = None

    def update(self, seen):
        self.outcome = seen.outcome

    def case(self):
        if self.outcome is None:
            return None
        return self.move(self.outcome) if "rock" in self.actions else (self.role, self.last, self.outcome)

    def move(self, action):
        return (self.actions.index(action) - self.actions.index(self.last)) % len(self.actions)


PLAYERS = {
    "multiplicative_weights": MultiplicativeWeights,
    "recency": Recency,
    "reinforcement": Reinforcement,
    "ewa": Ewa,
    "fictitious_play": FictitiousPlay,
    "self_tuning_ewa": SelfTuningEwa,
    "q_learning": QLearning,
    "regret_matching": RegretMatching,
    "uniform": Uniform,
    "fixed_mix": FixedMix,
    "inertia": Inertia,
    "conditional_response": ConditionalResponse,
    "nash": Nash,
    "qre": Qre,
}


def players(model, values, game, table):
    """Each choice, with the player as they stood just before making it."""
    for turn in rounds_of(table):
        if turn.fresh:
            player = PLAYERS[model](game, role_in(game, turn), values)
        yield turn, player
        if turn.complete:
            player.update(seen_in(game, turn))
            player.last = turn.action


def counts(model, game, table):
    """The values at which a baseline of shares fits best."""
    found = defaultdict(Counter)
    for turn, player in players(model, {}, game, table):
        if player.case() is not None:
            found[player.case()][player.move(turn.action)] += 1
    return found


def log_likelihoods(model, values, game, table):
    """By subject."""
    totals = defaultdict(float)
    for turn, player in players(model, values, game, table):
        totals[turn.subject] += math.log(player.probabilities()[turn.action])
    return pd.Series(totals)


def log_likelihood(model, values, game, table):
    return log_likelihoods(model, values, game, table).sum()


def text(model, values):
    """The model as users write it."""
    return f"{model}:" + ",".join(f"{name}={float(value)!r}" for name, value in values.items())
