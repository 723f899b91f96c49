"""Hypothesis drives the engine through any order of events."""

import math
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from apps.lab.engine import views
from apps.lab.engine.events import replay
from apps.lab.engine.host_views import host_view
from tests.lab.harness import Room

SEATS = 6
players = st.integers(1, SEATS)
designs = st.sampled_from(
    [
        {},
        {"matching": "strangers", "cohort_size": 4},
        {"matching": "perfect_strangers", "feedback": "forgone"},
        {"blocks": 2, "rounds": 2, "game": "battle_of_the_sexes"},
        {"game": "lemons", "feedback": "own"},
        {"game": "lemons_human_seller"},
        {"game": "minimum_effort", "players": 3},
        {"treatments": "a: game=sa2; b: game=first_price"},
    ]
)
rules = st.fixed_dictionaries(
    {
        "start": st.sampled_from(["host", "auto"]),
        "computers": st.booleans(),
        "consent": st.sampled_from(["", "May we?"]),
        "quiz": st.booleans(),
        "quiz_attempts": st.integers(0, 2),
        "practice_rounds": st.integers(0, 1),
        "misses_allowed": st.integers(1, 2),
        "paid_rounds": st.integers(0, 2),
    }
)
junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 3)
    | st.floats()
    | st.sampled_from(["choose", "ready", "consent"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "turn", "action", "answers", "agree"]), inner)
    ),
    max_leaves=5,
)


class Session(RuleBasedStateMachine):
    @initialize(design=designs, rules=rules, early=st.integers(0, SEATS), started=st.booleans())
    def create(self, design, rules, early, started):
        self.room = Room(SEATS, real_world_currency_per_point=1, **design, **rules)
        self.acknowledged, self.outcomes = {}, {}
        for number in range(1, early + 1):
            for _ in range(3):
                self.cooperate(number, 0)
        if started:
            self.room.host("start")

    @property
    def present(self):
        return self.room.engine.journal.present

    @rule(number=players, action=st.integers(0, 1))
    def cooperate(self, number, action):
        room = self.room
        if number not in self.present:
            room.open(number)
        elif room.phase(number) == "consent":
            room.send(number, "consent", agree=True)
        elif room.phase(number) == "covered":
            room.send(number, "back")
        elif room.phase(number) == "play":
            room.choose(number, action)
        else:
            room.read(number)

    @rule(action=st.integers(0, 1))
    def everyone_cooperates(self, action):
        for number in sorted(self.present):
            self.cooperate(number, action)

    @rule(number=players)
    def close_page(self, number):
        self.room.engine.leave(number)

    @rule(number=players)
    def reload(self, number):
        self.room.open(number)

    @rule(number=players, turn=st.integers(0, 4), action=st.integers(0, 3))
    def choose_blindly(self, number, turn, action):
        if number in self.present:
            self.room.send(number, "choose", turn=turn, action=action)

    @rule(number=players, guess=st.integers(0, 3))
    def refuse_or_guess(self, number, guess):
        if number in self.present:
            self.room.send(number, "consent", agree=False)
            self.room.send(number, "ready", answers=[guess] * len(self.room.answers(number)))

    @rule(number=players, message=junk)
    def send_junk(self, number, message):
        if number in self.present:
            self.room.take(self.room.engine.receive(number, message, self.room.now))

    @rule(seconds=st.sampled_from([1, 30, 30, 120, 400]))
    def wait(self, seconds):
        self.room.wait(seconds)

    @rule(control=st.sampled_from(["start", "start", "start", "pause", "resume", "resume", "close", "end"]))
    def control(self, control):
        self.room.host(control)

    @rule(number=players)
    def remove(self, number):
        if number in self.room.state.players:
            self.room.host("remove", player=number)

    @rule(down_for=st.sampled_from([0, 1000]), pages_return=st.booleans())
    def crash(self, down_for, pages_return):
        present = sorted(self.present)
        self.room.crash(down_for)
        for number in present if pages_return else ():
            self.room.open(number)

    @invariant()
    def every_acknowledged_choice_is_stored_once_and_never_changes(self):
        room = self.room
        for number in room.inbox:
            seen = [(result["turn"], result["action"]) for result in room.history(number)]
            if "turn" in room.view(number):
                seen.append((room.view(number)["turn"]["turn"], room.view(number)["turn"]["chosen"]))
            for turn, action in seen:
                if action is not None:
                    assert self.acknowledged.setdefault((number, turn), action) == action
        rows = room.rows()
        assert (
            max(Counter((row["subject"], row["block"], row["round"]) for row in rows).values(), default=1)
            == 1
        )
        stored = {
            (row["subject"], row["block"], row["round"]): row["action"]
            for row in rows
            if row["source"] == "human"
        }
        expected = {}
        for (number, turn), action in self.acknowledged.items():
            player = room.state.players[number]
            position = room.plan.block_and_round(player.cohort.design, turn)
            expected[str(number), *position] = player.cohort.design.game.actions[player.role][action]
        assert stored == expected
        assert all(row["action"] == "" for row in rows if row["source"] == "timeout")
        assert room.plan.computers or all(row["source"] != "bot" for row in rows)

    @invariant()
    def every_open_page_shows_what_the_stored_events_say(self):
        rebuilt = replay(self.room.stored)
        for number in self.present:
            fresh = views.view(rebuilt, rebuilt.players[number], 0, rebuilt.clock(self.room.now))
            shown = self.room.view(number) | {"history": self.room.history(number)}
            for key in ("phase", "paused", "points", "history", "turn", "ending", "quiz"):
                assert shown.get(key) == fresh.get(key), key

    @invariant()
    def an_outcome_is_final(self):
        for row in host_view(self.room.engine.journal)["players"]:
            if row["player"] in self.outcomes or row["outcome"]:
                final = (row["outcome"], row["payment"], row["points"])
                assert self.outcomes.setdefault(row["player"], final) == final

    def teardown(self):
        """With no one's help, every cohort finishes; and the pay follows from the rows."""
        if not hasattr(self, "room"):
            return
        room = self.room
        room.host("resume")
        for _ in range(10):
            room.wait(400)
        assert all(cohort.stage == "finished" for cohort in room.state.cohorts)
        room.host("end")
        assert room.state.unfinished == 0
        for number, payment in room.payments().items():
            points = sum(row.get("payoff", 0) for row in room.rows(number) if not row["practice"])
            assert math.isclose(payment["game_points"], points, abs_tol=1e-6)
            assert room.plan.paid_rounds or abs(float(payment["bonus"]) - max(0, points)) <= 0.00501


TestAnyOrder = Session.TestCase
TestAnyOrder.settings = settings(max_examples=100, stateful_step_count=40)
