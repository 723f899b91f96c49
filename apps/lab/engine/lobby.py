"""From arrival to a seat: forming cohorts, seating latecomers and sending surplus people home."""

from apps.lab.config.plan import Plan
from apps.lab.engine.journal import Journal
from apps.lab.engine.rounds import Rounds
from apps.lab.engine.state import COMPUTER, Player, State, stream


def next_treatment(state: State) -> int:
    """Treatments are dealt in shuffled sets, so their counts never differ by more than one."""
    count = len(state.plan.treatments)
    if count == 1:
        return 0
    dealt, place = divmod(len(state.cohorts), count)
    return int(stream(state.plan, "treatments", dealt).permutation(count)[place])


def people_needed(state: State) -> int:
    """To fill the next cohort."""
    if state.plan.against_computers:
        return 1
    return state.plan.treatments[next_treatment(state)].design.cohort_size


def takes_latecomers(state: State) -> bool:
    """After the host's start. Once the class has finished, only a game played alone is worth beginning."""
    if not state.plan.latecomers:
        return False
    playing = any(cohort.stage != "finished" for cohort in state.cohorts)
    return people_needed(state) == 1 or (state.plan.computers and playing)


def in_lobby(plan: Plan, player: Player) -> bool:
    """Whether someone without a seat has done all that comes before the wait."""
    return player.consented and (player.briefed or not plan.known_on_arrival)


def wait_ends(plan: Plan, player: Player) -> float | None:
    return player.waiting_since + plan.wait_seconds if plan.start == "auto" and plan.wait_seconds else None


class Lobby:
    def __init__(self, journal: Journal, rounds: Rounds) -> None:
        self._journal, self._state, self._plan, self._rounds = journal, journal.state, journal.plan, rounds

    def waiting(self) -> list[Player]:
        """Those in the lobby with an open page, longest wait first."""
        found = [player for player in self.startable() if in_lobby(self._plan, player)]
        return sorted(found, key=lambda player: player.waiting_since)

    def startable(self) -> list[Player]:
        """Those whom the host's start takes. They may still be reading."""
        present = self._journal.present
        return [
            player
            for player in self._state.unseated.values()
            if player.consented and player.number in present
        ]

    def head_count(self) -> int:
        return len(self.waiting() if self._plan.start == "auto" else self.startable())

    def start(self) -> None:
        players = self.startable()
        if not players or self._state.ending:
            return
        self._journal.record("started")
        self._seat_all(self._shuffled(players, 0))

    def empty(self) -> None:
        for player in list(self._state.unseated.values()):
            self._send_home(player)

    def admit(self, player: Player) -> None:
        """Go on with someone who has arrived, come back, or finished a step before the lobby."""
        if player.cohort or player.outcome:
            return
        if self._plan.start == "auto":
            self._fill_cohorts()
        elif self._state.started and player.consented:
            self._admit_late(player)

    def expire_waits(self) -> None:
        if self._plan.start != "auto":
            return
        self._fill_cohorts()
        for player in list(self._state.unseated.values()):
            waits = player.number in self._state.unseated and in_lobby(self._plan, player)
            if not waits or not self._journal.is_due(wait_ends(self._plan, player)):
                continue
            if self._plan.computers and player.number in self._journal.present:
                self._seat_all(self.waiting())
            else:
                self._send_home(player)

    def _send_home(self, player: Player) -> None:
        self._journal.finish(player, "unmatched" if player.number in self._journal.present else "left_lobby")

    def _fill_cohorts(self) -> None:
        waiting = self.waiting()
        while waiting and len(waiting) >= (size := people_needed(self._state)):
            self._form(waiting[:size])
            del waiting[:size]
        if not self._state.expects_more and len(waiting) == len(self._state.unseated):
            self._seat_all(waiting)

    def _seat_all(self, players: list[Player]) -> None:
        while players:
            size = people_needed(self._state)
            group, players = players[:size], players[size:]
            if len(group) == size or self._plan.computers:
                self._form(group)
            else:
                for player in group:
                    self._journal.finish(player, "unmatched")

    def _form(self, group: list[Player]) -> None:
        treatment, number = next_treatment(self._state), len(self._state.cohorts) + 1
        numbers = [player.number for player in self._shuffled(group, number)]
        numbers += [COMPUTER] * (self._plan.treatments[treatment].design.cohort_size - len(group))
        deadline = self._journal.after(self._plan.instruction_seconds)
        self._journal.record("formed", treatment=treatment, players=numbers, deadline=deadline)
        self._journal.tell(*group)
        self._rounds.advance(self._state.cohorts[-1])

    def _shuffled(self, players: list[Player], place: int) -> list[Player]:
        """An order that depends on the seed and the labels, and not on who arrived first."""
        ordered = sorted(players, key=lambda player: (player.label, player.number))
        return [ordered[index] for index in stream(self._plan, "seating", place).permutation(len(ordered))]

    def _admit_late(self, player: Player) -> None:
        if not takes_latecomers(self._state):
            self._journal.finish(player, "late")
            return
        seat = None if self._plan.against_computers else self._free_seat()
        if seat is None:
            self._form([player])
            return
        self._journal.record("seated", player=player.number, cohort=seat[0], member=seat[1])
        self._journal.tell(player)
        self._rounds.advance(self._state.cohorts[seat[0] - 1])

    def _free_seat(self) -> tuple[int, int] | None:
        for cohort in self._state.cohorts:
            rounds_left = self._plan.turns(cohort.design) - cohort.turn - (cohort.stage == "playing")
            if cohort.stage != "finished" and rounds_left > 0 and None in cohort.members:
                return cohort.number, cohort.members.index(None)
        return None
