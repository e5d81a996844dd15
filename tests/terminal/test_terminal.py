"""The viewer in a real terminal."""

import os
import re

from tests.support import PATIENCE, SAMPLES, free_port, output, started, wait_for


def test_the_demo_survives_resizing_and_says_how_to_replay(terminal, tmp_path):
    terminal.run("demo", "--disks", 2)
    terminal.shows("Solved.", "Step 3 of 3")
    terminal("send-keys", "Left")
    assert "38;5;" in terminal("capture-pane", "-pe")
    for width, height in ((150, 40), (40, 14), (5, 2), (80, 24)):
        terminal("resize-window", "-x", width, "-y", height)
        if width > 5:
            wait_for(
                lambda w=width: re.search(rf"(?m)^.{{{w - 4}}}66%", terminal.screen)
            )
            terminal.shows("Before", "After", "▶ move 2 disks")
    terminal("send-keys", "q")
    screen = terminal.shows("restored, exit 0", "Replay it with:")
    assert terminal("display", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"
    path = re.search(r"Recorded to (\S+)", screen)[1]
    assert output("replay", tmp_path / path, "--rate", 0) == output(
        "solve", "--disks", 2
    )


def test_no_color_and_ctrl_c(terminal):
    terminal.run(
        "replay", SAMPLES / "sample-3-disks.hanoi", "--rate", 100, before="NO_COLOR=1"
    )
    terminal.shows("Solved.")
    codes = ";".join(
        re.findall(r"\x1b\[([\d;]+)m", terminal("capture-pane", "-pe"))
    ).split(";")
    assert set(codes) <= {"0", "1", "2", "7", "39", "49"}
    terminal("send-keys", "C-c")
    terminal.shows("restored, exit 130")


def test_no_server_is_one_line(terminal):
    terminal.run("view", f"ws://127.0.0.1:{free_port()}")
    assert terminal.shows("restored, exit 1").startswith("error: no server at")


def test_keys_work_when_the_moves_were_piped_in(terminal):
    terminal.run("view", "-", "--disks", 2, "--rate", 50, before="echo 'A>>C A>>C' |")
    terminal.shows("better was disk 1 from A to B", "Tried: A", "cannot go on")
    terminal("send-keys", "q")
    terminal.shows("restored, exit 0", "move 2 is illegal")


def test_it_exits_when_its_terminal_closes_without_a_signal():
    screen, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    env = os.environ | {"TERM": "xterm"}
    # In a session of its own, the terminal does not control it, so no SIGHUP comes.
    args = "view", "--disks", 30, "--rate", 1000
    with started(*args, start_new_session=True, env=env, **streams) as viewer:
        os.close(terminal)
        drawn = b""
        while b"PLAYING" not in drawn:
            drawn += os.read(screen, 4096)
        os.close(screen)
        assert viewer.wait(PATIENCE) == 129
