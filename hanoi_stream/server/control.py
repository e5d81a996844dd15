"""`/control`: each request is answered with `ok` or `error`, in the encoding it came in."""

from hanoi_stream.errors import BadRequest, Damaged, short_repr
from hanoi_stream.live.sessions import Sessions
from hanoi_stream.live.store import checked_name
from hanoi_stream.live.timeline import DEFAULT_RATE, MAX_RATE, Timeline
from hanoi_stream.server.access import Access
from hanoi_stream.server.query import puzzle_in
from hanoi_stream.stream.source import Subscription
from hanoi_stream.stream.track import SolveLog
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.numbers import parse_float

_EDITS = {
    "pause": Timeline.paused,
    "resume": Timeline.resumed,
    "step": Timeline.stepped,
}
_TYPES = ("create", *_EDITS, "rate", "delete")


async def handle_control(
    message: str | bytes, sessions: Sessions, access: Access
) -> Fields:
    """The `ok` for a request, with the session's state after it. Raises a HanoiError."""
    try:
        request = {
            key: value for key, value in decode(message).items() if value is not None
        }
    except Damaged as error:
        raise BadRequest(str(error)) from None
    access.check_control(request.get("token"))
    kind, name = request.get("type"), checked_name(request.get("session", "main"))
    if kind not in _TYPES:
        raise BadRequest(
            f"type must be one of {', '.join(_TYPES)}, not {short_repr(kind)}"
        )
    if kind == "delete":
        await sessions.delete(name)
        return {"type": "ok", "session": name}
    if kind == "create":
        session = await sessions.create(
            name, _new_timeline(request, sessions.clock.now())
        )
    else:
        session = await sessions.find(name)
        if kind == "rate":
            rate = parse_float("rate", request.get("rate"), high=MAX_RATE)
            await session.change(lambda timeline, at: timeline.at_rate(at, rate))
        else:
            await session.change(_EDITS[kind])
    return {"type": "ok", "session": name, **session.status()}


def _new_timeline(request: Fields, now: float) -> Timeline:
    paused = request.get("paused", False)
    if not isinstance(paused, bool):
        raise BadRequest(f"paused must be true or false, not {short_repr(paused)}")
    rate = parse_float("rate", request.get("rate", DEFAULT_RATE), high=MAX_RATE)
    return Timeline.new(
        SolveLog(puzzle_in(request)).hello,
        Subscription.checked(request.get("since")),
        rate,
        paused,
        now,
    )
