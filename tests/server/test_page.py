"""The browser viewer, in Chromium, against a real server."""

import shutil

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from hanoi_stream import Puzzle, solve
from tests.network import nginx
from tests.support import LAST, SAMPLES, TOKEN, next_event, output, wait_for


def shows(page, **texts):
    for name, text in texts.items():
        expect(page.locator(f"#{name}")).to_contain_text(text)


def described(pegs):
    return "; ".join(
        f"{peg}: {' '.join(map(str, stack)) or 'empty'}" for peg, stack in pegs.items()
    )


def go_to(page, step):
    page.keyboard.press("g")
    page.keyboard.type(f"{step}\n")


def test_the_lobby_starts_a_solve_that_keys_control(server, visit):
    page = visit(server.http)
    expect(page.get_by_role("link", name="main")).to_be_visible()
    page.get_by_label("Disks").fill("3")
    page.get_by_role("button", name="Solve").click()
    shows(page, state="Playing", rate="2 moves/s")
    page.keyboard.press("Home")
    shows(page, step="Step 0 of 7", caption="The start")
    for key in ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    shows(
        page, step="Step 3 of 7", state="Paused", caption="Move 3: disk 1 from C to B"
    )
    move = next(solve(Puzzle.tower(3), since=2))
    expect(page.locator("#before svg")).to_have_attribute(
        "aria-label", described(move.before)
    )
    expect(page.locator("#after svg")).to_have_attribute(
        "aria-label", described(move.after)
    )
    expect(page.locator("#after .disk.marked")).to_have_text("1")
    expect(page.locator("#calls li")).to_have_count(3)
    expect(page.locator("#calls [aria-current]")).to_have_text(
        "move 1 disk from C to B via A"
    )
    page.locator("#scrubber").fill("5")
    shows(page, step="Step 5 of 7")
    for key in "++++- ":
        page.keyboard.press(key)
    shows(page, rate="16 moves/s", notices="Solved.", state="Finished")


def test_steps_are_exact_and_the_address_reopens_them(server, visit):
    page = visit(f"{server.http}/?stream=solve&disks=64")
    shows(page, state="Playing")
    go_to(page, "2^64-1")
    shows(page, step=f"Step {LAST:,} of {LAST:,}", notices="Solved.")
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(f"{server.http}/?stream=solve&disks=64&step={LAST - 1}")
    shows(visit(page.url), caption=f"Move {LAST - 1:,}: disk 2", state="Paused")
    go_to(page, "10^15")
    move = next(solve(Puzzle.tower(64), since=10**15 - 1))
    expect(page.locator("#after svg")).to_have_attribute(
        "aria-label", described(move.after)
    )
    expect(page.locator("#after .stacks .marked")).to_have_text(str(move.disk))


def test_two_pages_follow_one_presenter_through_a_restart(serve, visit):
    server = serve("--disks", 4, "--paused")
    viewers, presenter = (line.split()[-1] for line in server.banner.splitlines()[2:])
    teacher, follower, rewinder = visit(presenter), visit(viewers), visit(viewers)
    shows(follower, state="Live, paused", step="Step 0 of 15")
    expect(follower.locator("#presenter")).to_be_hidden()
    for step in (1, 2):
        teacher.get_by_role("button", name="Step all").click()
        for page in (teacher, follower, rewinder):
            shows(page, step=f"Step {step} of 15")
    assert TOKEN not in teacher.url + teacher.content()

    rewinder.keyboard.press("ArrowLeft")
    shows(rewinder, state="Paused, not live", step="Step 1 of")
    server.kill()
    shows(follower, notices="Connection lost")
    server = serve("--resume", port=server.port)
    teacher.get_by_label("Moves a second").fill("50")
    teacher.get_by_role("button", name="Set").click()
    shows(follower, rate="50 moves/s")
    teacher.get_by_role("button", name="Resume all").click()
    shows(follower, step="Step 15 of 15", notices="Solved.")
    shows(rewinder, step="Step 1 of")
    rewinder.keyboard.press("l")
    shows(rewinder, step="Step 15 of 15")

    server.kill()
    serve("--disks", 2, "--paused", port=server.port)
    shows(follower, notices="was replaced", step="Step 0 of 3")


def test_a_rewound_page_catches_up_and_a_fast_session_stays_live(serve, visit):
    server = serve("--disks", 64, "--rate", 10**6)
    page = visit(f"{server.http}/?stream=live/main")
    expect(page.locator("#state")).to_have_text("Live")
    wait_for(lambda: server.sessions()["main"]["step"] > 500_000)
    step = server.control("pause")["step"]
    shows(page, step=f"Step {step:,} of", state="Live, paused")
    page.keyboard.press("Home")
    shows(page, step="Step 0 of", state="not live")
    page.keyboard.press(" ")
    shows(page, state="Live, paused", step=f"Step {step:,} of")
    assert server.metric("hanoi_stream_moves_sent_total") < step / 1000


@pytest.mark.parametrize(
    ("motion", "flights"), [("no-preference", [4]), ("reduce", [])]
)
def test_a_disk_lifts_travels_and_drops_unless_motion_is_reduced(
    server, visit, motion, flights
):
    page = visit(f"{server.http}/?stream=solve&disks=3&step=1", reduced_motion=motion)
    shows(page, step="Step 1 of")
    page.evaluate("""() => {
        const animate = Element.prototype.animate;
        window.flights = [];
        Element.prototype.animate = function (frames, time) {
            flights.push(frames.length);
            return animate.call(this, frames, time);
        };
    }""")
    page.get_by_label("Step forward").click()
    shows(page, step="Step 2 of")
    assert page.evaluate("flights") == flights


def test_names_stay_text_and_a_phone_needs_no_sideways_scrolling(
    serve, visit, tmp_path
):
    name = '<img src=x onerror=alert(1)> & "q"?#%41'
    shutil.copy(SAMPLES / "sample-last-of-64.hanoi", tmp_path / f"{name}.hanoi")
    page = visit(serve().http, viewport={"width": 360, "height": 700})
    page.get_by_role("link", name=name).click()
    shows(page, title=name)
    page.keyboard.press("End")
    shows(page, notices="Solved.")
    assert page.locator("img").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_dark_follows_the_system_and_can_be_switched(server, visit):
    page = visit(server.http, color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 27)")
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(241, 239, 233)")


def test_a_refusal_is_shown(server, visit):
    shows(
        visit(f"{server.http}/?stream=solve&disks=65"),
        notices="disks must be 1 to 64",
        state="Failed",
    )


def test_a_move_list_shows_its_waste_and_why_it_fails(serve, visit, tmp_path):
    (tmp_path / "mine").write_text("A>>C\nA>>B\nA>>B")
    page = visit(serve(tmp_path / "mine", "--rate", 10**6).http + "/?stream=live/main")
    shows(
        page,
        step="Step 2 of 2",
        notices="Illegal: a disk from A to B, but peg A is empty",
    )
    shows(
        page, notices="Move 1 is the first wasteful one; better was disk 1 from A to B"
    )
    page.keyboard.press("ArrowLeft")
    shows(page, caption="Move 1: disk 1 from A to C (wasteful)")


def test_behind_nginx_with_a_prefix_a_view_token_and_a_short_idle_timeout(serve, visit):
    server = serve(
        "--disks", 3, "--paused", "--view-token", "open-sesame", "--stall-timeout", 1
    )
    changes = {"127.0.0.1:8765": f"127.0.0.1:{server.port}", "60s": "1500ms"}
    with nginx("operating.md", changes) as port:
        base = f"http://127.0.0.1:{port}/hanoi/"
        expect(visit(f"{base}?stream=live/main").locator("body")).to_contain_text(
            "view token"
        )
        page = visit(f"{base}?token=open-sesame")
        page.get_by_role("link", name="main").click()
        shows(page, step="Step 0 of 7")
        # Unlike the page, a stock client would not hide a cut by reconnecting.
        with connect(
            f"{base.replace('http', 'ws')}live/main?token=open-sesame", proxy=None
        ) as client:
            page.wait_for_timeout(4000)  # the idleness under test
            output("session", "step", "--server", base, "--token", TOKEN)
            assert next_event(client, "move")["step"] == 1
        shows(page, step="Step 1 of 7")
