"""What each request on `/control` does."""

from hanoi_stream.errors import BadRequest, Damaged, short_repr
from hanoi_stream.live.names import check_name
from hanoi_stream.live.sessions import Edit, Sessions
from hanoi_stream.live.timeline import DEFAULT_RATE, MAX_RATE, Timeline
from hanoi_stream.server.access import Access
from hanoi_stream.server.query import parse_puzzle
from hanoi_stream.stream.log import SolveLog
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.wire.codec import Fields, decode
from hanoi_stream.wire.numbers import parse_float, parse_int

_TYPES = ("create", "pause", "resume", "step", "back", "seek", "rate", "delete")


async def handle_control(
    message: str | bytes, sessions: Sessions, access: Access
) -> Fields:
    """The `ok` for a request, with the session's new state. Raises a HanoiError."""
    request = _parse_request(message)
    await access.check_control(request.get("token"))
    name = check_name(request.get("session", "main"))
    kind = request.get("type")
    if kind not in _TYPES:
        known = ", ".join(_TYPES)
        raise BadRequest(f"type must be one of {known}, not {short_repr(kind)}")

    if kind == "delete":
        await sessions.delete(name)
        return {"type": "ok", "session": name}
    if kind == "create":
        timeline = _new_timeline(request, sessions.store.clock.now())
        session = await sessions.create(name, timeline)
    else:
        session = await sessions.find(name)
        await sessions.change(session, _parse_edit(request))
    return {"type": "ok", "session": name, **session.status()}


def _parse_request(message: str | bytes) -> Fields:
    """A field that is null counts as left out."""
    try:
        fields = decode(message)
    except Damaged as error:
        raise BadRequest(str(error)) from None
    return {key: value for key, value in fields.items() if value is not None}


def _parse_edit(request: Fields) -> Edit:
    match request["type"]:
        case "pause":
            return Timeline.paused
        case "resume":
            return Timeline.resumed
        case "step":
            return Timeline.stepped
        case "back":
            return Timeline.stepped_back
        case "seek":
            step = parse_int("step", request.get("step"))
            return lambda timeline, at: timeline.sought(at, step)
        case _:
            rate = parse_float("rate", request.get("rate"), high=MAX_RATE)
            return lambda timeline, at: timeline.at_rate(at, rate)


def _new_timeline(request: Fields, now: float) -> Timeline:
    paused = request.get("paused", False)
    if not isinstance(paused, bool):
        raise BadRequest(f"paused must be true or false, not {short_repr(paused)}")
    rate = parse_float("rate", request.get("rate", DEFAULT_RATE), high=MAX_RATE)
    solve = SolveLog(parse_puzzle(request))
    part = Subscription.parse(request.get("since"))
    return Timeline.new(solve.hello, part, rate, paused, now)
