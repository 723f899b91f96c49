from apps.lab.tests import LabBot, call_live_method

from .pages import Play

__all__ = ["call_live_method"]


class PlayerBot(LabBot):
    page = Play
