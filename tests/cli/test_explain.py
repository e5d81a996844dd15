import json

from tests.support import LAST, moves_in, output, refusal, run


def test_json_is_the_event_that_stack_1_sends(server):
    explained = json.loads(output("explain", "--disks", 64, "--step", LAST, "--json"))
    assert [explained] == moves_in(
        server.events(f"/solve?disks=64&since={LAST - 1}&stack=1&encoding=json")
    )
    assert (explained["step"], len(explained["stack"])) == (str(LAST), 64)


def test_words_and_pegs():
    text = output("explain", "--disks", 3, "--step", 2)
    for part in (
        "Move 2 of 7: disk 2 from A to B",
        "Before",
        "After",
        "▶ move 2 disks from A to B via C",
    ):
        assert part in text
    assert "\x1b" not in text


def test_only_a_move_can_be_explained():
    assert "1 to 7, not 0" in refusal(run("explain", "--disks", 3, "--step", 0), 2)
    assert "no move" in refusal(
        run("explain", "--disks", 3, "--goal", "A", "--step", 1), 2
    )
