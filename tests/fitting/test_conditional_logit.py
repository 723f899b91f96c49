"""Multiplicative weights is a conditional logit on cumulative payoffs, so statsmodels can fit it too."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit

import analysis
from tests.fitting.studies import estimates, fitted, study
from tests.models import plain
from tests.models.plain_games import RPS, STAG_HUNT


def regressors(game, table):
    """[choices, actions]: whether it was chosen, its cumulative payoff, and whether it was the last move."""
    rows = [
        [(a == turn.action, player.attraction[a], a == player.last) for a in player.actions]
        for turn, player in plain.players("multiplicative_weights", {}, game, table)
    ]
    return np.moveaxis(np.array(rows, dtype=float), 2, 0)


@pytest.mark.parametrize("extension", ["", "+stickiness"])
def test_estimates_match_the_conditional_logit(extension):
    table = study("multiplicative_weights:sensitivity=0.3,stickiness=-0.7", 16, 20)
    chosen, *columns = regressors(RPS, table)
    columns = np.column_stack([column.ravel() for column in columns[: 1 + bool(extension)]])
    model = ConditionalLogit(chosen.ravel(), columns, groups=np.repeat(np.arange(len(chosen)), 3))
    oracle = model.fit(method="newton", disp=False)
    fit = fitted(table, f"multiplicative_weights{extension}")
    assert fit.log_likelihood == pytest.approx(oracle.llf, abs=1e-5)
    assert list(estimates(fit).values()) == pytest.approx(oracle.params, abs=1e-3)


@pytest.mark.parametrize("cohorts", [12, 3])
def test_clustered_errors_and_profile_intervals_match_statsmodels(cohorts):
    """With two actions it is a binary logit, which statsmodels can cluster."""
    model = "multiplicative_weights:sensitivity=0.01~1,stickiness=0.5~1"
    table = analysis.simulate(STAG_HUNT.source, model, 6 * cohorts, 30, 1, matching="strangers").table
    chosen, *columns = regressors(STAG_HUNT, table)
    kind = "cohort" if cohorts >= 5 else "subject"
    groups = table.sort_values(["subject", "round"])[kind].factorize()[0]
    differences = np.column_stack([column[:, 0] - column[:, 1] for column in columns])
    options = {"groups": groups, "use_correction": False}
    oracle = sm.Logit(chosen[:, 0], differences).fit(disp=False, cov_type="cluster", cov_kwds=options)
    count = groups.max() + 1
    errors = oracle.bse * np.sqrt(count / (count - 1))

    fit = fitted(table, "multiplicative_weights+stickiness", intervals="wald")
    assert (fit.clustered_by, fit.clusters) == (kind, count)
    assert list(fit.table["standard_error"]) == pytest.approx(errors, rel=0.01)
    stickiness, half = fit.parameters["stickiness"], stats.t.ppf(0.975, count - 1) * errors[1]
    assert (stickiness.low, stickiness.high) == pytest.approx(
        oracle.params[1] + np.array([-half, half]), abs=0.005
    )

    # A profile interval ends where the likelihood ratio reaches t² times the design effect.
    profiled = fitted(table, "multiplicative_weights+stickiness", intervals="profile").parameters[
        "stickiness"
    ]
    cut_off = half**2 / oracle.normalized_cov_params[1, 1]
    for end in (profiled.low, profiled.high):
        held = sm.Logit(chosen[:, 0], differences[:, 0], offset=end * differences[:, 1]).fit(disp=False)
        assert 2 * (oracle.llf - held.llf) == pytest.approx(cut_off, rel=0.05)


def test_clustered_errors_match_the_sandwich_when_the_model_is_right():
    for seed in range(5):
        table = study("multiplicative_weights:sensitivity=0.3", 60, 30, seed)
        fit = fitted(table, "multiplicative_weights", intervals="wald")
        chosen, payoffs, _ = regressors(RPS, table)
        shares = np.exp(fit.parameters["sensitivity"].estimate * payoffs)
        shares /= shares.sum(axis=1, keepdims=True)
        centred = payoffs - (shares * payoffs).sum(axis=1, keepdims=True)
        groups = table.sort_values(["subject", "round"])["cohort"].factorize()[0]
        scores = np.bincount(groups, (chosen * centred).sum(axis=1))
        sandwich = np.sqrt(scores @ scores * 30 / 29) / (shares * centred**2).sum()
        assert fit.parameters["sensitivity"].standard_error == pytest.approx(sandwich, rel=0.01)
