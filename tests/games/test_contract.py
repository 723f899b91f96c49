"""What every game must do."""

from itertools import product

import numpy as np
import pytest

from analysis.games import FEEDBACKS, builtin_names, game_to_text, get_game
from analysis.games.catalogue import KINDS
from analysis.simulation.rounds import others_of, resolve

ROUNDS = 300


@pytest.fixture(params=builtin_names())
def game(request):
    return get_game(request.param)


def random_rounds(game):
    """For each role: its index, and the action, others and chance of one of its seats."""
    rng = np.random.default_rng(1)
    moves = rng.integers(0, [game.sizes[role] for role in game.seats], (ROUNDS, game.players))
    chance = game.draw(rng, ROUNDS)
    assert chance.shape == (ROUNDS, game.players, game.draws)
    assert np.isfinite(resolve(game, moves, chance)).all()
    for role in range(len(game.roles)):
        seat = game.seats.index(role)
        yield role, moves[:, seat], others_of(moves)[:, seat], chance[:, seat]


def test_every_family_has_a_builtin_and_titles_are_distinct():
    games = [get_game(name) for name in builtin_names()]
    assert {game.kind for game in games} == set(KINDS)
    assert len({game.title for game in games}) == len(games)


def test_text_gives_the_same_game_back(game):
    again = get_game(game_to_text(game))
    assert again == game and hash(again) == hash(game)
    assert (again.roles, again.actions, again.seats) == (game.roles, game.actions, game.seats)
    assert list(game.seats) == sorted(game.seats) and set(game.seats) == set(range(len(game.roles)))


def test_observations_agree_with_earnings_and_feedback(game):
    rows = np.arange(ROUNDS)
    for (role, action, others, chance), feedback in product(random_rounds(game), FEEDBACKS):
        inputs = [array.copy() for array in (action, others, chance)]
        seen = game.observe(role, action, others, chance, feedback)
        assert seen.payoffs.shape == seen.known.shape == (ROUNDS, game.sizes[role])
        assert (seen.payoffs[rows, action] == game.earned(role, action, others, chance)).all()
        assert seen.known[rows, action].all() and (feedback == "own" or seen.known.all())
        assert ((seen.outcome >= 0) == game.reveals(role, action, others, chance, feedback)).all()
        assert seen.outcome.max() < game.outcomes(role)
        assert game.possible_chance(chance).all()
        assert all(map(np.array_equal, inputs, (action, others, chance)))


def test_stakes_describe_random_play(game):
    for role, action, others, chance in random_rounds(game):
        stakes, payoffs = game.stakes[role], game.observe(role, action, others, chance, "actions").payoffs
        assert stakes.lowest <= payoffs.min() and payoffs.max() <= stakes.highest
        means = payoffs.mean(axis=1)
        assert abs(means.mean() - stakes.mean) <= 4 * means.std() / ROUNDS**0.5 + 1e-9


def test_rounds_are_independent_and_players_of_a_role_interchangeable(game):
    for role, _, others, chance in random_rounds(game):
        payoffs = game.payoffs(role, others, chance)
        swapped = np.lexsort((-np.arange(game.players - 1), game.other_roles(role)))
        assert (game.payoffs(role, others[:, swapped], chance) == payoffs).all()
        assert (game.payoffs(role, others[7:8], chance[7:8]) == payoffs[7]).all()
        assert game.payoffs(role, others[:0], chance[:0]).shape == (0, game.sizes[role])


def test_a_caller_may_change_the_payoffs_that_it_is_given(game):
    for role, _, others, chance in random_rounds(game):
        before = game.payoffs(role, others, chance).copy()
        game.payoffs(role, others, chance)[:] = np.nan
        assert (game.payoffs(role, others, chance) == before).all()
