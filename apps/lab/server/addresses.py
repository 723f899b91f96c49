"""The address at which other devices reach this server."""

import ipaddress
import os
import socket
from urllib.parse import urlsplit

import psutil

BOUND_TO = "PLAYFIT_BOUND_TO"  # set by `playfit serve`
EVERYWHERE = ("0.0.0.0", "::")
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "utun",
    "tun",
    "wg",
    "bridge",
)


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, with the likeliest for the room's network first."""
    running = psutil.net_if_stats()
    found = [
        (name.casefold().startswith(_VIRTUAL), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in running and running[name].isup
    ]
    return [text for _, text in sorted(found, key=lambda pair: pair[0]) if not _is_local(text)]


def for_other_devices(base_url: str) -> str:
    """The host's browser often says `localhost`, which is of no use in a QR code."""
    if public := os.environ.get("PLAYFIT_URL"):
        return public.rstrip("/")
    parts = urlsplit(base_url)
    listens_everywhere = os.environ.get(BOUND_TO, EVERYWHERE[0]) in EVERYWHERE
    if _is_local(parts.hostname or "") and listens_everywhere and (addresses := network_addresses()):
        return f"{parts.scheme}://{addresses[0]}" + (f":{parts.port}" if parts.port else "")
    return base_url.rstrip("/")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_link_local or address.is_unspecified
