"""The projector's QR code."""

from typing import Any

import segno


def qr_path(url: str) -> dict[str, Any]:
    """The code as the data of an SVG path, and the side of its square, quiet zone included."""
    rows = [list(row) for row in segno.make_qr(url, error="m").matrix_iter()]
    dark = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    return {"size": len(rows), "path": "".join(dark)}
