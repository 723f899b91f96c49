import pytest

from apps.lab.server import addresses


@pytest.mark.parametrize(
    ("seen", "environment", "shown"),
    [
        ("http://localhost:8000/", {}, "http://192.168.1.23:8000"),
        ("http://127.0.0.1:8000/", {addresses.BOUND_TO: "127.0.0.1"}, "http://127.0.0.1:8000"),
        ("https://study.example.org/", {}, "https://study.example.org"),
        ("http://localhost:8000/", {"PLAYFIT_URL": "http://10.0.0.5:8000/"}, "http://10.0.0.5:8000"),
    ],
)
def test_the_qr_code_gets_an_address_that_phones_can_reach(monkeypatch, seen, environment, shown):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.23"])
    monkeypatch.setattr(addresses.os, "environ", environment)
    assert addresses.for_other_devices(seen) == shown
