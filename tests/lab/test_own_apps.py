"""A researcher's own settings and survey, in the data folder, beside Playfit's apps."""

import re

import requests

from apps.lab.server.scratch import ScratchServer
from tests.lab.survey import add_survey
from tests.lab.wire import Phone, Wire


def test_a_survey_with_a_stock_live_page_follows_the_game(tmp_path):
    with ScratchServer(add_survey(tmp_path)) as server:
        session = server.create_session("own", 1)
        page = requests.get(session.join_url, {"participant_label": "ann"}).url
        assert requests.post(page).url == page
        assert Phone.join(session, "ann").play(0)["continues"]
        survey = requests.post(page).text
        assert "How was it?" in survey
        path = re.findall(r'"(/live\?[^"]+)', survey)[0]
        assert Wire(server.url + path).ask({}) == {"so_far": 4.5}
