"""Players for the two plain apps. Unlike browsers, they load no static files and open no second socket."""

import asyncio
import json
import re
import time
from contextlib import suppress

import requests
from websockets.exceptions import WebSocketException
from websockets.legacy.client import connect

PATIENCE = 30  # seconds on a wait page before reloading it


class PlainPlayer:
    def __init__(self, url, join_url, rng, think):
        self.url, self.rng, self.think = url, rng, think
        self.browser = requests.Session()
        self.browser.trust_env = False
        # The server closes idle connections, and a request that meets the closing would fail.
        self.browser.headers["Connection"] = "close"
        self.page = self.browser.get(join_url)
        self.sent_at, self.result_at = {}, {}

    def socket(self, path):
        found = re.findall(rf"""["']({path}\?[^"']+)""", self.page.text)[0]
        address = self.url.replace("http", "ws") + found.replace("&amp;", "&")
        return connect(address, ping_interval=None, open_timeout=None, close_timeout=0.1)

    async def decide(self, turn):
        await asyncio.sleep(self.rng.uniform(*self.think))
        self.sent_at[turn] = time.perf_counter()
        return int(self.rng.integers(3))


class LivePlayer(PlainPlayer):
    async def play(self, rounds, ready):
        async with self.socket("/live") as socket:
            await ready.wait()
            for turn in range(rounds):
                await socket.send(json.dumps({"turn": turn, "action": await self.decide(turn)}))
                while "points" not in json.loads(await socket.recv())["live_method_payload"]:
                    pass
                self.result_at[turn] = time.perf_counter()


class PagePlayer(PlainPlayer):
    async def play(self, rounds, ready):
        await ready.wait()
        for turn in range(rounds):
            await self.load(self.browser.post, {"action": await self.decide(turn)})
            while "/Wait/" in self.page.url:
                with suppress(WebSocketException, TimeoutError):
                    async with asyncio.timeout(PATIENCE), self.socket("/wait_page") as socket:
                        await socket.recv()
                await self.load(self.browser.get)
            self.result_at[turn] = time.perf_counter()
            await self.load(self.browser.post)

    async def load(self, method, *form):
        self.page = await asyncio.to_thread(method, self.page.url, *form)
        self.page.raise_for_status()
