"""The session that `serve` names: made afresh, or resumed."""

from hanoi_stream.errors import BadRequest
from hanoi_stream.live.session import Session
from hanoi_stream.live.sessions import Sessions, checked_name
from hanoi_stream.live.timeline import Timeline
from hanoi_stream.server.settings import Launch


async def launch_session(sessions: Sessions, launch: Launch) -> Session:
    name = checked_name(launch.name)
    fresh = Timeline.new(
        launch.track.hello, launch.window, launch.rate, launch.paused, sessions.clock.now(), launch.broadcast
    )
    stored = await sessions.store.get(name)
    if stored and launch.resume:
        if launch.named and _plays(stored.timeline) != _plays(fresh):
            raise BadRequest(
                f"session {name} is stored with another puzzle or file ({stored.timeline.puzzle}); "
                "name that one, or leave out --resume to start afresh"
            )
    else:
        await sessions.create(name, fresh, replacing=stored)
    await sessions.restore()
    session = await sessions.find(name)
    if _plays(session.timeline) == _plays(fresh):
        session.play(launch.track)
    return session


def _plays(timeline: Timeline) -> object:
    return timeline.puzzle, timeline.broadcast and timeline.broadcast.id
