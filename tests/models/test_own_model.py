"""A user's model, in their own file, with no derivatives."""

import json

import numpy as np
import pytest

import analysis
from analysis.models import Learner
from tests.models import plain
from tests.models.plain_games import RPS

SOURCE = """
from analysis.models import SENSITIVITY, Model, Parameter

WEIGHT = 1.0


def surprise(payoff, value):
    return payoff - value


def update(state, parameters, game, chosen, payoffs, known, outcome):
    error = WEIGHT * surprise(payoffs[chosen], state[chosen])
    state[chosen] += (parameters.gain if error > 0 else parameters.loss) * error


MODEL = Model(
    "optimist",
    (SENSITIVITY, Parameter("gain"), Parameter("loss")),
    update,
    needs_forgone=False,
)
"""
TRUTH = {"sensitivity": 2, "gain": 0.6, "loss": 0.15}
SETTINGS = plain.text("", TRUTH)


class Optimist(plain.Logit):
    def update(self, seen):
        error = self.values.get("weight", 1) * (seen.payoffs[seen.chosen] - self.attraction[seen.chosen])
        self.attraction[seen.chosen] += self.values["gain" if error > 0 else "loss"] * error


@pytest.fixture(autouse=True)
def plain_optimist(monkeypatch):
    monkeypatch.setitem(plain.PLAYERS, "optimist", Optimist)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("mes modèles") / "optimist.py"
    path.write_text(SOURCE)
    return path


@pytest.fixture(scope="module")
def choices(path):
    return analysis.simulate(RPS.source, f"{path}{SETTINGS}", 160, 50, 0)


@pytest.mark.parametrize("level", ["pooled", "population"])
def test_its_simulated_parameters_are_recovered(path, choices, level):
    fit = analysis.fit(choices, models=path, level=level, intervals="wald")[0]
    assert fit.model == "optimist" and fit.converged
    for name, truth in TRUTH.items():
        estimate = fit.parameters[name]
        assert abs(estimate.estimate - truth) < 3 * estimate.standard_error < 0.4 * truth


def test_it_wins_a_comparison_on_its_own_play(path, choices):
    assert (
        analysis.compare(choices, models=[path, "recency", "uniform"], level="pooled")[0].winner == "optimist"
    )


def test_it_plays_live(path):
    learner = Learner(f"{path}{SETTINGS}", analysis.get_game(RPS.source), 0, np.random.default_rng(0))
    learner.learn(0, [2])
    learner.learn(0, [1])
    weights = np.exp([2 * 1.2 * 0.85, 0, 0])
    assert learner.probabilities() == pytest.approx(weights / weights.sum())


def test_it_takes_stickiness_and_starting_attractions(path, choices):
    values = TRUTH | {"stickiness": -0.5, "start.rock": 0.4, "start.paper": 0}
    fit = analysis.fit(choices, models=plain.text(path, values), level="pooled")[0]
    assert fit.log_likelihood == pytest.approx(plain.log_likelihood("optimist", values, RPS, choices.table))


def test_a_second_process_reuses_the_compiled_rules_until_a_helper_or_a_constant_is_edited(playfit, tmp_path):
    choices = analysis.simulate(RPS.source, "uniform", 2, 20)
    choices.save(tmp_path / "choices.csv")
    command = ("fit", "choices.csv", "--model", f"own.py{SETTINGS}", "--level", "pooled", "--json")

    def check(source, weight):
        (tmp_path / "own.py").write_text(source)
        done = playfit(*command, cwd=tmp_path)
        expected = plain.log_likelihood("optimist", TRUTH | {"weight": weight}, RPS, choices.table)
        assert json.loads(done.stdout)["fits"][0]["log_likelihood"] == pytest.approx(expected)
        return done.stderr

    analysis.fit(choices, models=f"{_written(tmp_path, SOURCE)}{SETTINGS}", level="pooled")
    assert "Compiling" not in check(SOURCE, 1)
    check(SOURCE.replace("WEIGHT = 1.0", "WEIGHT = 0.5"), 0.5)
    check(SOURCE.replace("return payoff - value", "return value - payoff"), -1)


def _written(folder, source):
    (folder / "own.py").write_text(source)
    return folder / "own.py"


BROKEN = {
    "a syntax error": ("payoff, value):", "payoff, value)", "SyntaxError"),
    "a missing import": ("SENSITIVITY, Model, Parameter", "Model, Parameter", "SENSITIVITY"),
    "no model": ("MODEL = Model", "Model", "one Model"),
    "no sensitivity": ("(SENSITIVITY, Parameter", "(Parameter", "SENSITIVITY"),
    "a default out of range": ('Parameter("gain")', 'Parameter("gain", 1, 2)', "gain"),
    "a misspelt parameter": ("parameters.gain", "parameters.gian", "gian.*gain"),
    "a misspelt helper": ("* surprise(", "* suprise(", "suprise"),
    "too few arguments": (", known, outcome)", ")", "update"),
    "a state that is too short": ("state[chosen] +=", "state[chosen + game.actions] +=", "optimist"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_file_is_an_input_error_that_names_the_fault(fault, tmp_path):
    old, new, words = BROKEN[fault]
    choices = analysis.simulate(RPS.source, "uniform", 2, 20)
    with pytest.raises(analysis.InputError, match=words):
        analysis.fit(choices, models=_written(tmp_path, SOURCE.replace(old, new)), level="pooled")


@pytest.mark.parametrize("call", ["fit", "simulate"])
def test_a_rule_that_gives_no_numbers_is_refused(call, tmp_path):
    source = SOURCE.replace("return payoff - value", "return (payoff - payoff) / value")
    path, choices = _written(tmp_path, source), analysis.simulate(RPS.source, "uniform", 2, 20)
    with pytest.raises(analysis.InputError, match="optimist"):
        analysis.fit(choices, models=path) if call == "fit" else analysis.simulate(RPS.source, path)
