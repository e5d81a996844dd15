import pytest

from tests.page.support import shows
from tests.support import output


@pytest.fixture
def watch(visit):
    """Opens viewers, and waits until they show a position."""

    def open_viewer(url, **options):
        page = visit(url, **options)
        shows(page, step="Step")
        return page

    return open_viewer


@pytest.fixture
def illegal_recording(tmp_path):
    """Its first move is wasteful, and its third puts disk 3 on disk 1."""
    path = tmp_path / "mine.hanoi"
    output("record", "-", "--disks", 3, "-o", path, input="A->B\nA->C\nA->B\n")
    return "/?stream=recordings/mine"
