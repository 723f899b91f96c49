"""Clients that play without a network, through a function."""

from collections import deque
from collections.abc import Callable, Mapping

from bots.client import Client, Message

Replies = Mapping[int, list[Message]]  # for each player


def play_directly(
    clients: Mapping[int, Client], send: Callable[[int, Message], Replies], start: Callable[[], Replies]
) -> None:
    """Play a session to its end. `start` is the host's button, pressed once everyone waits."""
    due: deque[int] = deque()

    def deliver(replies: Replies) -> None:
        for number, messages in replies.items():
            for message in messages:
                if message["type"] == "refused":
                    raise RuntimeError(f"Player {number} was refused: {message['reason']}.")
                clients[number].read(message)
            due.append(number)

    def go_on() -> None:
        while due:
            number = due.popleft()
            if reply := clients[number].reply():
                deliver(send(number, reply))

    for number in clients:
        deliver(send(number, {"type": "hello"}))
    go_on()
    deliver(start())
    go_on()
    if stuck := [number for number, client in clients.items() if not client.finished]:
        raise RuntimeError(f"Players {stuck} have nothing to do, and haven't finished.")
