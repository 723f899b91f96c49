"""A researcher's own settings and survey, in the data folder, beside Playfit's apps."""

import re

import requests

from apps.lab.server.processes import PROJECT
from apps.lab.server.scratch import ScratchServer
from tests.lab.wire import Phone, Wire

SURVEY = """
from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "survey", None, 1

class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer): pass

class Ask(Page):
    @staticmethod
    def live_method(player, data):
        player.payoff = 1
        return {player.id_in_group: {"so_far": float(player.participant.payoff)}}

page_sequence = [Ask]
"""
PRESET = """
own = preset("own", "Mine", "buyer_seller", "lemons", rounds=1, start="auto", endowment=7.0)
own |= {"app_sequence": ["buyer_seller", "survey"], "real_world_currency_per_point": 0.5}
SESSION_CONFIGS.append(own)
"""


def test_a_survey_with_a_stock_live_page_follows_the_game(tmp_path):
    (tmp_path / "survey").mkdir()
    (tmp_path / "survey" / "__init__.py").write_text(SURVEY)
    (tmp_path / "survey" / "Ask.html").write_text("{{ block content }}How was it?{{ endblock }}")
    (tmp_path / "settings.py").write_text((PROJECT / "settings.py").read_text("utf-8") + PRESET, "utf-8")
    with ScratchServer(tmp_path) as server:
        session = server.create_session("own", 1)
        page = requests.get(session.join_url, {"participant_label": "ann"}).url
        assert requests.post(page).url == page
        assert Phone.join(session, "ann").play(0)["continues"]
        survey = requests.post(page).text
        assert "How was it?" in survey
        path = re.findall(r'"(/live\?[^"]+)', survey)[0]
        assert Wire(server.url + path).ask({}) == {"so_far": 4.5}
