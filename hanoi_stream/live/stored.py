"""A timeline as versioned JSON, the same in every store."""

from itertools import pairwise

from hanoi_stream.errors import BadRequest, Damaged, short_repr
from hanoi_stream.live.timeline import Broadcast, Segment, Timeline
from hanoi_stream.notation.move_list import parse_peg_names
from hanoi_stream.puzzle.position import Puzzle
from hanoi_stream.puzzle.solver import solution_of
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.events import read_seconds
from hanoi_stream.wire.numbers import parse_float, parse_int

VERSION = 1


def timeline_fields(timeline: Timeline) -> Fields:
    return {
        "version": VERSION,
        "id": timeline.id,
        "created": timeline.created,
        "start": timeline.puzzle.start,
        "goal": timeline.puzzle.goal,
        "first": timeline.first,
        "last": timeline.last,
        "waits_for": timeline.waits_for,
        "broadcast": timeline.broadcast and timeline.broadcast._asdict(),
        "segments": list(map(_segment_fields, timeline.segments)),
    }


def _segment_fields(segment: Segment) -> Fields:
    return {key: value for key, value in segment._asdict().items() if value is not None}


def load_timeline(data: bytes) -> Timeline:
    """Raises Damaged."""
    try:
        return _read_timeline(decode(data.decode()))
    except KeyError as missing:
        raise Damaged(f"it lacks {missing}") from None
    except (TypeError, ValueError) as error:
        raise Damaged(str(error)) from None


def _read_timeline(fields: Fields) -> Timeline:
    if fields["version"] != VERSION:
        raise Damaged(
            f"its format is {short_repr(fields['version'])}, "
            f"and this release reads up to {VERSION}"
        )
    puzzle = Puzzle(fields["start"], fields["goal"])
    first = parse_int("first", fields["first"])
    last = parse_int("last", fields["last"], first)
    broadcast = None
    if fields["broadcast"]:
        broadcast = Broadcast(**fields["broadcast"])
        if broadcast.pegs:
            broadcast = broadcast._replace(pegs=parse_peg_names(broadcast.pegs))
    elif last > solution_of(puzzle).total:
        raise BadRequest("it is longer than its solve")
    if not (isinstance(fields["id"], str) and fields["id"].isalnum()):
        raise BadRequest("its id is not letters and digits")
    return Timeline(
        id=fields["id"],
        created=read_seconds("created", fields),
        puzzle=puzzle,
        first=first,
        last=last,
        segments=_read_segments(fields["segments"], first, last),
        waits_for=fields["waits_for"],
        broadcast=broadcast,
    )


def _read_segments(maps: list[Fields], first: int, last: int) -> tuple[Segment, ...]:
    segments = tuple(_read_segment(fields, first, last) for fields in maps)
    if not segments or segments[0].step != first:
        raise BadRequest("its segments do not begin at its first step")
    if any(a.step > b.step or a.at > b.at for a, b in pairwise(segments)):
        raise BadRequest("its segments go backwards")
    return segments


def _read_segment(fields: Fields, first: int, last: int) -> Segment:
    step = parse_int("step", fields["step"], first, last)
    focus = fields.get("focus")
    if focus is not None:
        focus = parse_int("focus", focus, first, step - 1)
    return Segment(
        step=step,
        at=read_seconds("at", fields),
        rate=parse_float("rate", fields["rate"]),
        paused=bool(fields["paused"]),
        waited=read_seconds("waited", fields),
        focus=focus,
    )
