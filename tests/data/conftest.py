import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text to a file, with exactly the line ends that it has."""

    def save(text, name="choices.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return save
