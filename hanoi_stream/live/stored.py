"""A timeline as versioned JSON, the same in every store."""

from itertools import pairwise

from hanoi_stream.errors import BadRequest, Damaged, short_repr
from hanoi_stream.live.timeline import Broadcast, Segment, Timeline
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.wire.codec import Fields, decode, to_json
from hanoi_stream.wire.events import read_seconds
from hanoi_stream.wire.numbers import parse_float, parse_int

VERSION = 1


def dump_timeline(timeline: Timeline) -> bytes:
    return to_json(
        {
            "version": VERSION,
            "id": timeline.id,
            "created": timeline.created,
            "start": timeline.puzzle.start,
            "goal": timeline.puzzle.goal,
            "first": timeline.first,
            "last": timeline.last,
            "waits_for": timeline.waits_for,
            "broadcast": timeline.broadcast and timeline.broadcast._asdict(),
            "segments": [segment._asdict() for segment in timeline.segments],
        }
    ).encode()


def load_timeline(data: bytes) -> Timeline:
    """Raises Damaged."""
    try:
        fields = decode(data.decode())
        if fields["version"] != VERSION:
            raise Damaged(
                f"its format is {short_repr(fields['version'])}, and this release reads up to {VERSION}"
            )
        return _timeline(fields)
    except KeyError as missing:
        raise Damaged(f"it lacks {missing}") from None
    except (TypeError, ValueError) as error:
        raise Damaged(str(error)) from None


def _timeline(fields: Fields) -> Timeline:
    puzzle = Puzzle(fields["start"], fields["goal"])
    broadcast = Broadcast(**fields["broadcast"]) if fields["broadcast"] else None
    first = parse_int("first", fields["first"])
    last = parse_int("last", fields["last"], first)
    segments = tuple(
        Segment(
            parse_int("step", segment["step"], first, last),
            read_seconds("at", segment),
            parse_float("rate", segment["rate"]),
            bool(segment["paused"]),
            read_seconds("waited", segment),
        )
        for segment in fields["segments"]
    )
    if not segments or segments[0].step != first:
        raise BadRequest("its segments do not begin at its first step")
    if any(a.step > b.step or a.at > b.at for a, b in pairwise(segments)):
        raise BadRequest("its segments go backwards")
    if not broadcast and last > solution_of(puzzle).total:
        raise BadRequest("it is longer than its solve")
    if not (isinstance(fields["id"], str) and fields["id"].isalnum()):
        raise BadRequest("its id is not letters and digits")
    created = read_seconds("created", fields)
    return Timeline(
        fields["id"],
        created,
        puzzle,
        first,
        last,
        segments,
        fields["waits_for"],
        broadcast,
    )
