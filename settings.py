"""oTree's settings, and the presets that a session can start from. docs/settings.md explains each setting."""

import os
import sys
from pathlib import Path
from typing import Any

import apps
from apps.lab.config.fields import preset
from apps.lab.server import folder

# oTree wants apps to have plain names.
sys.path.append(str(Path(apps.__file__).parent))

# A computer that best-responds to recent rounds doesn't wreck a class's attempts to coordinate.
FOLLOWER: dict[str, Any] = {"computer": "fictitious_play:sensitivity=inf,retention=0.5"}
TABLE: dict[str, Any] = {"payoffs": "", **FOLLOWER}
WIN_TIE_LOSS: dict[str, Any] = {"win": 2.0, "tie": 1.0, "loss": 0.0}
EFFORT: dict[str, Any] = {"players": 4, "levels": 7, "base": 60.0, "reward": 20.0, "cost": 10.0, **FOLLOWER}
STRANGERS: dict[str, Any] = {"matching": "strangers"}

# Presets without these are for a class: no money, and each student sees the best fixed action at the end.
STUDY: dict[str, Any] = {
    "quiz": True,
    "hindsight": False,
    "latecomers": False,
    "instruction_seconds": 600,
    "round_seconds": 60.0,
    "participation_fee": 5.0,
}
ONLINE: dict[str, Any] = STUDY | {
    "start": "auto",
    "consent": "Taking part is voluntary, and you may stop at any time. Your choices are kept for research.",
    "quiz_attempts": 2,  # with four or more, trying each option in turn would pass
    "practice_rounds": 2,
    "round_seconds": 30.0,
    "participation_fee": 2.0,
    "completion_url": "https://app.prolific.com/submissions/complete?cc={code}",
}
LEMONS_STUDY: dict[str, Any] = STUDY | {
    "premium": 3.0,
    "endowment": 10.0,
    "real_world_currency_per_point": 0.05,
}


def coordination(name: str, title: str, game: str = "", **settings: Any) -> dict[str, Any]:
    return preset(name, f"Coordination: {title}", "coordination", game or name, **settings)


def rock_paper_scissors(name: str, title: str, **settings: Any) -> dict[str, Any]:
    return preset(name, title, "rock_paper_scissors", "rock_paper_scissors", **WIN_TIE_LOSS, **settings)


def buyer_seller(name: str, title: str, game: str, **settings: Any) -> dict[str, Any]:
    return preset(name, f"Buyer and seller{title}", "buyer_seller", game, **settings)


def custom(name: str, title: str, game: str = "", **settings: Any) -> dict[str, Any]:
    return preset(name, title, "custom_game", game or name, **settings)


SESSION_CONFIGS = [
    coordination("coordination", "stag hunt", "stag_hunt", rounds=20, **TABLE),
    coordination("pure_coordination", "pure coordination", rounds=20, **STRANGERS, **TABLE),
    coordination("battle_of_the_sexes", "battle of the sexes", rounds=20, **TABLE),
    coordination("minimum_effort", "minimum effort", seats=4, rounds=10, **EFFORT),
    coordination(
        "three_stag_hunts",
        "three stag hunts (paid lab study)",
        "stag_hunt_35_40",
        seats=24,
        treatments="35_40: game=stag_hunt_35_40; 40_20: game=stag_hunt_40_20; 42_12: game=stag_hunt_42_12",
        cohort_size=8,
        computers=False,
        real_world_currency_per_point=0.01,
        **STRANGERS,
        **STUDY,
    ),
    coordination(
        "coordination_online",
        "stag hunt (paid online study)",
        "stag_hunt",
        payoffs="",
        computers=False,
        paid_rounds=3,
        real_world_currency_per_point=0.2,
        **ONLINE,
    ),
    rock_paper_scissors("rock_paper_scissors", "Rock-paper-scissors"),
    rock_paper_scissors(
        "rock_paper_scissors_strangers", "Rock-paper-scissors in groups of 6", seats=6, **STRANGERS
    ),
    rock_paper_scissors(
        "rock_paper_scissors_online",
        "Rock-paper-scissors (paid online study)",
        rounds=50,
        real_world_currency_per_point=0.025,
        **ONLINE,
    ),
    buyer_seller("buyer_seller", "", "lemons", premium=3.0, endowment=10.0),
    buyer_seller("buyer_seller_6", ": k = 6", "lemons_6", premium=6.0, endowment=10.0),
    buyer_seller(
        "buyer_seller_human",
        ": human sellers",
        "lemons_human_seller",
        premium=3.0,
        endowment=10.0,
        **STRANGERS,
    ),
    buyer_seller("buyer_seller_baseline", ": baseline (paid)", "lemons", feedback="own", **LEMONS_STUDY),
    buyer_seller("buyer_seller_counterfactual", ": counterfactual (paid)", "lemons", **LEMONS_STUDY),
    buyer_seller("buyer_seller_records", ": records (paid)", "lemons_records", **LEMONS_STUDY),
    buyer_seller("buyer_seller_recaps", ": recaps (paid)", "lemons_recaps", **LEMONS_STUDY),
    buyer_seller(
        "buyer_seller_online",
        ": all four treatments (paid online study)",
        "lemons",
        seats=4,
        treatments="baseline: feedback=own; counterfactual: feedback=actions; "
        "records: game=lemons_records; recaps: game=lemons_recaps",
        **LEMONS_STUDY | ONLINE,
    ),
    custom("custom_game", "Your own game, from a file", "matching_pennies", payoffs=""),
    custom("matching_pennies", "Matching pennies"),
    custom("shapley", "Shapley's game"),
    *(custom(game, f"Erev and Roth's game {game}") for game in ("sa2", "sa3", "sa8", "ml")),
    custom("route_choice", "Route choice: two roads", seats=18, drivers=18),
    custom("pigou", "Route choice: Pigou's network", seats=6, rounds=15),
    custom("braess", "Route choice: Braess's network", seats=6, rounds=15),
    custom("braess_no_bridge", "Route choice: Braess's network without the bridge", seats=6, rounds=15),
    custom("triangle", "Route choice: four trips on a triangle", seats=4, rounds=15),
    custom("hotelling", "Hotelling: a street", seats=3, players=3, rounds=20),
    custom("hotelling_town", "Hotelling: a town", seats=4, players=4, rounds=20),
    custom("first_price", "Auction: first price", seats=3),
    custom("second_price", "Auction: generalised second price", seats=3),
]
SESSION_CONFIG_DEFAULTS = {"participation_fee": 0.0, "real_world_currency_per_point": 0.0}

ROOMS = [
    {
        "name": "lab",
        "display_name": "Lab, with seat labels",
        "participant_label_file": str(folder.seat_labels(Path.cwd())),
    },
    {"name": "online", "display_name": "Online: one address for session after session"},
]

LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = os.environ.get("PLAYFIT_CURRENCY", "USD").strip().upper()
# oTree's points are whole numbers. Playfit counts points itself, and gives oTree the money.
USE_POINTS = False

# Only the production server keeps its secrets. `otree devserver` runs nothing but demos, and needs no login.
_development = "devserver_inner" in sys.argv
_production = bool(os.environ.get("USE_TIMEOUT_WORKER"))
ADMIN_USERNAME = "admin"
ADMIN_PASSWORD, SECRET_KEY = folder.kept_secrets(Path.cwd()) if _production else folder.fresh_secrets()
AUTH_LEVEL = os.environ.get("OTREE_AUTH_LEVEL") or (None if _development else "STUDY")
DEBUG = _development
