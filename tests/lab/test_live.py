"""A session on the event loop, with a list for a store and a clock that the test turns."""

import asyncio
import socket
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.legacy.client import connect
from websockets.legacy.server import WebSocketServerProtocol, serve

from apps.lab import live
from apps.lab.conversation import Conversation
from apps.lab.engine.events import replay
from tests.lab.harness import PAPER, ROCK, Room


class Table:
    """Two players in the first round. A page notes what was stored when it was told."""

    def __init__(self, monkeypatch):
        self.room, self.told = Room(round_seconds=5).begin(2), []
        monkeypatch.setattr(live, "time", SimpleNamespace(time=lambda: self.room.now))
        self.hub = live.Hub(SimpleNamespace(append=lambda code, plan, new: self.room.stored.extend(new)))
        self.session = live.LiveSession(self.hub, "code", self.room.engine)

    def post(self, message):
        self.told.append((message, replay(self.room.stored)))

    def choose(self, number, action):
        self.session.receive(number, self, {"type": "choose", "turn": 0, "action": action})

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.001)


@pytest.fixture
def table(monkeypatch):
    return Table(monkeypatch)


def test_gathered_choices_keep_their_time_and_are_stored_before_anyone_is_told(table):
    async def play():
        table.session.open(1, table)
        table.room.now += 4.5
        table.choose(1, ROCK)
        table.room.now += 0.25
        table.choose(2, PAPER)
        table.room.now += 1
        table.session.open(2, table)  # past the deadline, with both choices still gathered
        await table.until(lambda: table.told and table.told[-1][0]["history"])

    asyncio.run(play())
    found = sorted((row["subject"], row["action"], row["response_seconds"]) for row in table.room.rows())
    assert found == [("1", "rock", 4.5), ("2", "paper", 4.75)]
    assert all(stored.players[1].history for _, stored in table.told)


def test_a_choice_just_after_the_laptop_wakes_does_not_time_out_the_partner(table):
    async def play():
        table.session.open(1, table)
        table.room.now += 3600
        table.choose(1, ROCK)
        await table.until(lambda: table.room.rows())

    asyncio.run(play())
    [row] = table.room.rows()
    assert (row["subject"], row["source"], row["response_seconds"]) == ("1", "human", 0)


def test_a_page_that_stops_reading_is_hung_up_on_and_not_queued_for(table):
    pages, received = [], []

    class Accepting(WebSocketServerProtocol):
        async def process_request(self, path, headers):
            self.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
            pages.append(Conversation(self, table.session, 1))

    async def play():
        options = {"create_protocol": Accepting, "compression": None}
        async with (
            serve(lambda page: page.wait_closed(), "127.0.0.1", 0, **options) as server,
            connect(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}") as phone,
        ):
            for _ in range(200):  # without letting the phone read
                pages[0].post("x" * 100_000)
            with pytest.raises(ConnectionClosed):
                while True:
                    received.append(await phone.recv())
            return phone.close_code

    assert asyncio.run(play()) == 1013
    assert 10 <= len(received) < 100
    assert table.room.engine.journal.present == {2}
