"""What each app's pages.py shares."""

from apps.lab.adapter import web
from apps.lab.adapter.page import GamePage

__all__ = ["GamePage"]

web.install()
