"""Rock-paper-scissors as oTree's users write it, for benchmarks/server.py to compare with."""

SESSION_CONFIGS = [
    {"name": app, "app_sequence": [app], "num_demo_participants": 2}
    for app in ("with_pages", "with_live_page")
]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1.0, "participation_fee": 0.0}
LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
SECRET_KEY = "only for a benchmark on loopback"
DEBUG = False
