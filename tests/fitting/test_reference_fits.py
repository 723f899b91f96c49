"""Real choices, against log-likelihoods that separate code found."""

import json

import pytest

import analysis

MODELS = ["multiplicative_weights", "recency", "reinforcement", "ewa"]
REFERENCE = {
    "rps_wang": (21_600, [-23627.66, -23297.66, -22980.65, -22807.76]),
    "stag_hunt_brocas": (13_920, [-5049.55, -4481.43, -3932.80, -3834.37]),
    "minimum_effort_oneill": (1_440, [-2712.00, -2556.39, -2253.63, -2238.70]),
    "inspection_ferraz": (7_000, [-4372.98, -4369.23, -2585.24, -2568.51]),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_the_command_gives_the_reference_log_likelihoods(name, real_data, playfit):
    folder, (choices, expected) = real_data / name, REFERENCE[name]
    done = playfit(
        "fit", folder / "choices.csv", "--game", folder / "game.toml", "--level", "pooled", "--json"
    )
    fits = json.loads(done.stdout)["fits"]
    assert [(fit["model"], fit["level"], fit["choices"]) for fit in fits] == [
        (m, "pooled", choices) for m in MODELS
    ]
    assert [fit["log_likelihood"] for fit in fits] == pytest.approx(expected, abs=0.05)
    assert all(fit["converged"] for fit in fits)


def test_rock_paper_scissors_gives_the_reference_estimates_and_baselines(real_data):
    folder, models = real_data / "rps_wang", ["ewa", "fixed_mix", "conditional_response"]
    ewa, mix, response = analysis.fit(
        folder / "choices.csv", folder / "game.toml", models, "pooled", intervals="none"
    )
    assert list(ewa.table["estimate"]) == pytest.approx([0.354, 0.619, 0.240, 1], abs=0.002)
    assert "upper bound" in ewa.parameters["cumulation"].status
    assert (mix.log_likelihood, response.log_likelihood) == pytest.approx((-23704.04, -22886.42), abs=0.01)
    assert (mix.free_parameters, response.free_parameters) == (2, 6)
