"""A choice page, a wait page and a result page in each round."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, WaitPage, models


class C(BaseConstants):
    NAME_IN_URL = "with_pages"
    PLAYERS_PER_GROUP = 2
    NUM_ROUNDS = 5


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    action = models.IntegerField(choices=[0, 1, 2])


class Choose(Page):
    form_model = "player"
    form_fields = ("action",)


class Wait(WaitPage):
    @staticmethod
    def after_all_players_arrive(group):
        first, second = group.get_players()
        first.payoff = (first.action - second.action + 1) % 3
        second.payoff = 2 - first.payoff


class Result(Page):
    pass


page_sequence = [Choose, Wait, Result]
