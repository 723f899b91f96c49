"""Reading users' files as text, and writing files whole or not at all."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from analysis.errors import InputError

# Unicode, and the code pages in which Windows saves text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)
# A first accent beyond this must be in UTF-8, of which ASCII is a part.
_SAMPLE_BYTES = 30_000_000


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    try:
        if path.stat().st_size > most_megabytes * 1e6:
            raise InputError(f"It is larger than the limit of {most_megabytes:,} MB. Is it the right file?")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"It can't be opened ({error.strerror}). Check the path.") from error


def as_text(raw: bytes) -> io.TextIOWrapper:
    """A stream of the text in a file's bytes, with every kind of line end as a newline."""
    import chardet

    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=_SAMPLE_BYTES)["encoding"]
    if encoding is None:
        raise InputError("It is not a text file. Save it as UTF-8 text.")
    return io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8" if encoding == "ascii" else encoding)


@contextmanager
def replacing(path: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch path that becomes `path` once the block has written it. It never replaces one of `inputs`."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a file. Give the name of a file to write.")
    if target.exists() and any(given.exists() and target.samefile(given) for given in inputs):
        raise InputError(f"{path} is also an input, and writing would destroy it. Choose another name.")
    scratch = target.with_name(f".playfit-{os.urandom(6).hex()}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} can't be written ({error.strerror}). Close it if it is open, or choose another place."
        ) from error
