from apps.lab.pages import GamePage


class Play(GamePage):
    pass


page_sequence = [Play]
