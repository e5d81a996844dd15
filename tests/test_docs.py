"""The schema against a real server, and the docs' examples against both."""

import json
import re
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from tests.games import KEY
from tests.support import LAST, ROOT, TOKEN, next_event, output, run
from tests.tracing.programs import saved, textbook

SCHEMA = json.loads((ROOT / "docs/schema.json").read_text())
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def validator(kind):
    """Stricter than the published schema: a key that it does not list is a fault."""
    return Draft202012Validator(
        {
            "$defs": SCHEMA["$defs"],
            "$ref": f"#/$defs/{kind}",
            "unevaluatedProperties": False,
        }
    )


def examples(language):
    text = "".join(page.read_text() for page in PAGES)
    found = re.findall(rf"```{language}\n(.*?)```", text, re.S)
    assert found, f"the docs have no {language} example"
    return found


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
def test_real_events_fit_the_schema(serve, tmp_path, encoding):
    Draft202012Validator.check_schema(SCHEMA)
    server = serve("--disks", 3, "--rate", 100)
    server.add_samples()
    paths = [
        "/?",
        f"/solve?disks=64&since={LAST - 2}&stack=1",
        "/solve?disks=3&limit=1",
        "/nowhere?",
    ]
    for name, moves in {"detour": "A>>C A>>B A>>B", "onward": "A>>C C>>B"}.items():
        output("record", "-", "-o", tmp_path / f"{name}.hanoi", input=moves)
    paths += [
        f"/recordings/{name}?rate=0"
        for name in ("sample-largest-moves-twice", "detour", "onward")
    ]
    events = [
        event
        for path in paths
        for event in server.events(f"{path}&encoding={encoding}")
    ]
    assert {event["type"] for event in events} == {
        "hello",
        "move",
        "clock",
        "end",
        "error",
    }
    server.control("back")
    events += server.events(f"/?encoding={encoding}")
    assert {"focus", "attempt", "first_illegal"} <= {key for e in events for key in e}
    for event in events:
        validator("event").validate(event)


def test_requests_that_fit_the_schema_are_obeyed(serve):
    create = {
        "type": "create",
        "disks": "64",
        "goal": "B",
        "rate": 0.5,
        "since": str(LAST - 9),
        "paused": True,
    }
    others = [{"type": kind} for kind in ("step", "back", "resume", "pause")] + [
        {"type": "rate", "rate": 9},
        {"type": "seek", "step": str(LAST - 1)},
    ]
    with serve().connect("/control") as client:
        for request in (
            create,
            *others,
            {"type": "delete"},
            {"type": "create", "start": [[2], [1], []]},
        ):
            request |= {"session": "x", "token": TOKEN}
            validator("request").validate(request)
            client.send(json.dumps(request))
            validator("ok").validate(next_event(client))


def test_a_traced_program_fits_the_schema(serve, tmp_path):
    source = textbook("py", second=("via", "a", "b")) + "1 / 0"
    run("trace", saved(tmp_path, "py", source), "-o", tmp_path / "mine.hanoi")
    events = serve().events("/recordings/mine?stack=1")
    assert events[0].keys() >= {"program", "blame", "crash"}
    for event in events:
        validator("event").validate(event)


def test_a_game_fits_the_schema(serve, hand):
    server = serve()
    player, codes = hand(server), []
    for request in (
        {"type": "create", "game": True, "disks": 64, "strict": True, "key": KEY},
        {"type": "move", "from": "A", "to": "C", "disk": 1, "step": 1},
        {"type": "end", "id": "another"},
        {"type": "undo", "step": "2"},
        {"type": "end", "step": 1},
        {"type": "move", "from": "B", "to": "C"},
        {"type": "end"},
    ):
        validator("request").validate(request | {"token": TOKEN})
        reply = player.ask(request.pop("type"), **request, token=TOKEN)
        validator(reply["type"]).validate(reply)
        codes.append(reply.get("code"))
    assert codes == [None, None, "replaced", None, "conflict", "illegal", None]
    for event in server.events("/live/team?since=0&encoding=json"):
        validator("event").validate(event)


@pytest.mark.parametrize(
    "change", [{"disk": 0}, {"to": "D"}, {"step": 1.5}, {"after": {"A": []}}]
)
def test_the_schema_refuses_a_wrong_move(server, change):
    move = server.events("/solve?disks=1")[1]
    assert not Draft202012Validator(SCHEMA).is_valid(move | change)


def test_the_json_examples_fit_the_schema():
    for example in examples("json"):
        Draft202012Validator(SCHEMA).validate(json.loads(example))


@pytest.fixture
def grades(tmp_path):
    """The tables that the page on move lists goes on from."""
    row = {"model": "m1", "n": 1, "answer": "A->C"}
    (tmp_path / "answer.txt").write_text(row["answer"])
    (tmp_path / "answers.jsonl").write_text(json.dumps(row))
    dataset = "--dataset answers.jsonl --text-field answer --disks-field n"
    for name, args in {"grades.csv": "answer.txt", "models.csv": dataset}.items():
        table = output("check", *args.split(), "--csv", cwd=tmp_path)
        (tmp_path / name).write_text(table)


def test_the_python_examples_run(serve, tmp_path, grades):
    server = serve("--disks", 3, folder=tmp_path / "recordings")
    server.add_samples()
    for code in examples("python"):
        command = [
            sys.executable,
            "-c",
            code.replace("ws://127.0.0.1:8765", server.url),
        ]
        assert subprocess.check_output(command, cwd=tmp_path)


def test_links_lead_somewhere():
    followed = set()
    for page in PAGES:
        for path, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()
        ):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            followed.add(target.resolve())
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [heading.replace(" ", "-") for heading in headings], (
                    page.name,
                    anchor,
                )
    assert followed >= set(PAGES[1:]), "a page is linked from nowhere"
