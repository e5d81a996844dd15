"""A program written from the docs of commit dc3ed16. It must run unchanged ever after.

It uses what that release added, and prints what it gets. Run it in an empty folder;
`program.txt` is what that release printed.
"""

import csv
import io
import json
import subprocess
import sys
import urllib.request
from pathlib import Path

from websockets.sync.client import connect

import hanoi_stream as hs

COMMAND = [sys.executable, "-m", "hanoi_stream"]
KEY = "a key that is long enough"
REPORT_KEYS = (
    "file verdict disks moves legal_moves optimal_moves remaining first_illegal "
    "first_wasteful cut_off tower_on row fields crash blame"
)
GAME_KEYS = (
    "type session name game disks step pegs remaining optimal_moves first_wasteful "
    "illegal_moves ended strict focus paused code"
)
SOLVER = """\
def move(n, a, b, c):
    if n:
        move(n - 1, a, c, b)
        print("Move disk", n, "from", a, "to", c)
        move(n - 1, b, SECOND)
move(int(input("Disks? ")), "A", "B", "C")
"""


def only(keys, fields):
    """Later releases may add keys, so only those of this one are printed."""
    return {key: fields[key] for key in keys.split() if key in fields}


def run(words, text=None):
    done = subprocess.run(
        COMMAND + words.split(), input=text, capture_output=True, encoding="utf-8"
    )
    return done.returncode, done.stdout


def print_reports(words, text=None):
    code, lines = run(f"{words} --json", text)
    print(code, [only(REPORT_KEYS, json.loads(line)) for line in lines.splitlines()])


def use_check():
    three = hs.Puzzle.tower(3)
    Path("gbk.txt").write_text("把1号盘从A移到C\n把2号盘从A移到B\n", encoding="gbk")
    for report in (
        hs.check("answer.txt", three),
        hs.check(Path("gbk.txt"), puzzle=three, encoding="gbk"),
        hs.check(text="moves = [[1, 0, 2], [2, 0, 1], [1, 2", puzzle=three),
        hs.check(text="x -> y\ny -> z", puzzle=three, pegs="x,y,z"),
        hs.check(text="1 2\n2 1", puzzle=three, first_peg=1),
        hs.check("absent.txt", three),
    ):
        assert isinstance(report, hs.Report)
        print(report.file, report.verdict, report.disks, report.moves, report.cut_off)
        print(report.legal_moves, report.optimal_moves, report.remaining)
        print(report.tower_on, type(report.assumed), report.error is None)
        illegal, waste = report.first_illegal, report.first_wasteful
        if illegal:
            print(illegal.step, illegal.line, illegal.reason, illegal.kind)
            print(tuple(illegal.better))
        if waste:
            print(waste.step, tuple(waste.better))

    rows = [
        {"model": "x", "n": 1, "from": "A", "to": "B", "answer": "A->B"},
        {"model": "y", "n": 2, "from": "A", "to": "C", "answer": "A->C\nA->C"},
    ]
    Path("answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    dataset = (
        "check --dataset answers.jsonl --text-field answer --disks-field n "
        "--start-field from --goal-field to"
    )
    print_reports(dataset)
    for row in csv.DictReader(io.StringIO(run(f"{dataset} --csv")[1])):
        print(only("file verdict disks first_illegal_step fields_model", row))
    print_reports("check - gbk.txt --disks 3 --pegs A,B,C --encoding gbk", "A->C\n")


def use_a_local_game():
    with hs.Game(hs.Puzzle.tower(2)) as game:
        print(game.move("A", "C").after, game.undo().undo, tuple(game.hint()))
        print(game.pegs, game.step, game.remaining, game.solved)
        try:
            game.move("B", "C")
        except hs.IllegalMove as error:
            print(error.code, error)
    moves = hs.read(game)
    print(moves.hello.game, [(m.step, m.undo) for m in moves], moves.end.reason)
    try:
        game.undo()
    except hs.Conflict as error:
        print(error.code)
    moves = hs.read("answer.txt", since=1, limit=5, rate=1000, retry_for=1)
    illegal = moves.hello.first_illegal
    print([move.step for move in moves], illegal.step, illegal.reason)
    tried = moves.end.attempt
    print(tried.disk, tried.source, tried.target, tuple(tried.better))


def use_exports():
    two = hs.Puzzle.tower(2)
    hs.export(two, "a.html", step=1, since=0, limit=2, rate=3)
    hs.export("answer.txt", Path("a.html"), force=True)
    hs.export(two, "a.gif", limit=1)
    hs.export(two, "a.png", step=2)
    print(run("export --disks 2 -o a.svg --step 1 --force")[0])
    for name in ("a.html", "a.gif", "a.png", "a.svg"):
        print(Path(name).read_bytes()[:4].lower())
    player = hs.show(two, step=1, since=0, limit=2, rate=3)
    print(player._repr_html_()[:7], next(hs.solve(two))._repr_svg_()[:4])


def use_trace():
    Path("right.py").write_text(SOLVER.replace("SECOND", "a, c"))
    Path("wrong.py").write_text(SOLVER.replace("SECOND", "c, a"))
    print_reports("trace right.py --input 3 --timeout 60")
    print_reports("trace wrong.py --input 3 --disks 3 -o wrong.hanoi --force")
    event = json.loads(run("explain wrong.hanoi --step 2 --json")[1])
    print(only("step disk from to before after calls", event))
    print(run("view answer.txt --follow --disks 3 --rate 0 --limit 2 --format arrows"))


def use_a_server(url):
    two = hs.Puzzle.tower(2)
    options = {"server": url, "token": "secret", "key": KEY}
    with hs.Game(two, "a", strict=True, **options) as game:
        print(game.move("A", "B").step, hs.Game(two, name="a", **options).step)
    print(run(f"publish answer.txt --disks 3 --name b --server {url}")[0])
    with connect(f"{url}/control", proxy=None) as socket:
        for request in (
            {"type": "create", "session": "c", "game": True, "disks": 2, "key": KEY},
            {"type": "move", "session": "c", "from": "A", "to": "C", "disk": 1},
            {"type": "move", "session": "c", "from": "A", "to": "C", "step": 2},
            {"type": "move", "session": "c", "from": "A", "to": "B", "step": 9},
            {"type": "undo", "session": "c", "step": 2},
            {"type": "end", "session": "c", "step": 2},
            {"type": "create", "session": "d", "disks": 3, "paused": True},
            {"type": "seek", "session": "d", "step": 5},
            {"type": "back", "session": "d"},
        ):
            socket.send(json.dumps({**request, "token": "secret"}))
            print(only(GAME_KEYS, json.loads(socket.recv())))
    print([(move.step, move.undo) for move in hs.read(f"{url}/live/c", since=0)])
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    site = url.replace("ws", "http", 1)
    games = json.load(opener.open(f"{site}/api/streams"))["games"]
    print([only(GAME_KEYS, game) for game in sorted(games, key=lambda g: g["name"])])
    print(opener.open(f"{site}/wall.html").status)
    print(run("session delete --games --dir served")[0])


Path("answer.txt").write_text("A->C\nA->B\nA->B\n")
use_check()
use_a_local_game()
use_exports()
use_trace()
serve = "serve --dir served --port 0 --token secret --players 5"
with subprocess.Popen(COMMAND + serve.split(), stdout=subprocess.PIPE) as server:
    try:
        use_a_server(server.stdout.readline().decode().split()[-1])
    finally:
        server.terminate()
