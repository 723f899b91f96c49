"""One stock live page, with a row for each decision. It checks nothing, and has no deadline."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "with_live_page"
    PLAYERS_PER_GROUP = 2
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Decision(ExtraModel):
    group = models.Link(Group)
    seat = models.IntegerField()
    turn = models.IntegerField()
    action = models.IntegerField()
    points = models.IntegerField()


class Play(Page):
    @staticmethod
    def live_method(player, data):
        earlier = Decision.filter(group=player.group, turn=data["turn"])
        own = Decision.create(
            group=player.group, seat=player.id_in_group, turn=data["turn"], action=data["action"]
        )
        if not earlier:
            return {own.seat: {"waiting": True}}
        [other] = earlier
        own.points = (own.action - other.action + 1) % 3
        other.points = 2 - own.points
        return {own.seat: {"points": own.points}, other.seat: {"points": other.points}}


page_sequence = [Play]
