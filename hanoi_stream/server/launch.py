"""The session that `serve` names: made afresh, resumed, or joined."""

import logging
from contextlib import suppress

from hanoi_stream.errors import BadRequest, Exists
from hanoi_stream.live.session import Session
from hanoi_stream.live.sessions import Sessions
from hanoi_stream.live.store import checked_name
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.server.settings import Launch

log = logging.getLogger(__name__)


async def launch_session(sessions: Sessions, launch: Launch) -> Session:
    name = checked_name(launch.name)
    fresh = Timeline.new(
        launch.track.hello,
        launch.window,
        launch.rate,
        launch.paused,
        sessions.clock.now(),
        launch.broadcast,
    )
    stored = await sessions.store.get(name)
    shared = sessions.store.shared
    if stored is None or not (launch.resume or shared):
        with suppress(Exists):  # another node has started at the same moment
            await sessions.create(name, fresh, replacing=stored)
        stored = await sessions.store.get(name)
    if stored and launch.named and _plays(stored.timeline) != _plays(fresh):
        remedy = (
            "choose another --name" if shared else "leave out --resume to start afresh"
        )
        raise BadRequest(
            f"session {name} is stored with another puzzle or file ({stored.timeline.puzzle}); "
            f"name that one, or {remedy}"
        )
    if shared and stored and stored.timeline.id != fresh.id:
        log.info(
            "session %s runs in the cluster already, and keeps its own rate and steps",
            name,
        )
    sessions.match(await sessions.store.entries())
    session = await sessions.find(name)
    if _plays(session.timeline) == _plays(fresh):
        session.play(launch.track)
    await sessions.release()
    return session


def _plays(timeline: Timeline) -> object:
    return timeline.puzzle, timeline.broadcast and timeline.broadcast.id
