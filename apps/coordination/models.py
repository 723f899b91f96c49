from otree.api import BaseGroup, BasePlayer, models

from apps.lab.models import (
    LabConstants,
    LabSubsession,
    custom_export,
    custom_export_payments,
    custom_export_quiz,
)

__all__ = ["custom_export", "custom_export_payments", "custom_export_quiz"]

doc = "Stag hunts, pure coordination, the battle of the sexes and minimum effort."


class C(LabConstants):
    NAME_IN_URL = "coordination"


class Subsession(LabSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    points = models.FloatField()
    outcome = models.StringField()
