"""How much one participant may ask of the server, over all their pages together."""

PER_SECOND = 20
BURST = 60
HISTORY_COST = 5  # a `hello` is answered with every round so far


class Throttle:
    """A token bucket. A stored choice is free, since the game itself sets the pace of those."""

    def __init__(self) -> None:
        self._tokens, self._filled = float(BURST), 0.0

    def allow(self, now: float) -> bool:
        self._fill(now)
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def refund(self) -> None:
        self._tokens += 1

    def charge_for_history(self, now: float) -> float:
        """The seconds to wait before answering. A reload is slowed down, and leaves room for a choice."""
        self._fill(now)
        self._tokens -= HISTORY_COST
        return max(0.0, (HISTORY_COST - self._tokens) / PER_SECOND)

    def _fill(self, now: float) -> None:
        self._tokens = min(BURST, self._tokens + (now - self._filled) * PER_SECOND)
        self._filled = now
