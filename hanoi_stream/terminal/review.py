"""Every move of a run that is not the shortest, judged. The chart draws it.

The player keeps one move, so the review reads the run once more, and keeps a number for
each move. A shortest run is never read. Like the player it has no I/O and no clock. Its
twin is web/review/review.js.
"""

from collections.abc import Callable
from functools import partial

from hanoi_stream.errors import HanoiError, Unavailable
from hanoi_stream.puzzle.distances import remaining_at
from hanoi_stream.puzzle.rules import Move
from hanoi_stream.stream.playhead import UNPACED
from hanoi_stream.stream.subscription import Subscription
from hanoi_stream.terminal.feeds import Reader, StreamEvent
from hanoi_stream.terminal.player import Player
from hanoi_stream.wire.events import End, Hello

_MOST_MOVES = 250_000
_LEAD_IN = 50_000  # before the first mistake; earlier moves hold no news
_RETRY_SECONDS = 1.5


class Review:
    """`remaining` has the fewest moves to the goal at each step from `origin` on.

    It `is_wanted` once the run is known to have a mistake.
    """

    def __init__(
        self, player: Player, reader: Reader, on_change: Callable[[], object]
    ) -> None:
        self._player = player
        self._reader = reader
        self._on_change = on_change
        self._cancel: Callable[[], None] | None = None
        self._search: Callable[[], None] | None = None  # one that waits for more moves
        self._now = self._next_read = 0.0
        self._start_over("")

    @property
    def judged(self) -> int:
        """The last step that has been judged."""
        return self.origin + max(0, len(self.remaining) - 1)

    def tick(self, now: float) -> None:
        self._now, hello = now, self._player.hello
        if self._id != (hello.id if hello else ""):
            self._start_over(hello.id if hello else "")
        if hello is None:
            return
        if not self.is_wanted and self._has_mistake(hello):
            self._begin(hello)
        is_idle = not (self._cancel or self._has_ended) and now >= self._next_read
        if self.is_wanted and is_idle and not self._player.trouble:
            limit = _MOST_MOVES - (self.judged - self.origin)
            part = Subscription(self.judged, limit, hello.id)
            self._cancel = self._reader(part, UNPACED, partial(self._take, hello))

    def find_mistake(self, direction: int, on_found: Callable[[int], None]) -> None:
        """Find the next wasteful or illegal move, or with -1 the one before.

        `on_found` is called at once, or when it is known, if there is one.
        """
        player = self._player
        wanted, reached, last_wanted = player.wanted, player.reached, player.last_wanted
        needed = reached if direction > 0 else min(wanted, reached)
        # The moves that are read later are searched by themselves.
        start = wanted

        def search() -> None:
            nonlocal start
            is_pending = self.is_wanted and not self._has_ended and self.judged < needed
            if is_pending and direction < 0:
                return
            step = self._wasteful_from(start, direction)
            if is_pending and step is None:
                start = max(start, self.judged)
                return
            self._search = None
            if step is None and direction > 0 and last_wanted > max(wanted, reached):
                step = last_wanted
            if step is not None:
                on_found(step)

        self._search = search
        search()

    def _wasteful_from(self, step: int, direction: int) -> int | None:
        left = self.remaining
        at = max(0, min(step - self.origin, len(left))) + direction
        while 0 < at < len(left):
            if left[at] >= left[at - 1]:
                return self.origin + at
            at += direction
        return None

    def _has_mistake(self, hello: Hello) -> bool:
        if hello.first_wasteful or hello.first_illegal:
            return True
        # A part of a run may begin after its first wasteful move, and name none.
        arrival = hello.step + remaining_at(hello.pegs, hello.goal)
        pegs, step = self._player.pegs, self._player.step
        if hello.total is not None and hello.total > arrival:
            return True
        return pegs is not None and step + remaining_at(pegs, hello.goal) != arrival

    def _begin(self, hello: Hello) -> None:
        mistake = hello.first_wasteful or hello.first_illegal
        step = mistake.step if mistake else hello.first
        self.origin = max(hello.first, min(step - _LEAD_IN, self._player.reached))
        self.is_wanted = True

    def _take(self, hello: Hello, event: StreamEvent) -> None:
        if isinstance(event, Hello) and not self.remaining:
            self.remaining.append(remaining_at(event.pegs, hello.goal))
        elif isinstance(event, Move):
            self.remaining.append(remaining_at(event.after, hello.goal))
        elif isinstance(event, End | HanoiError):
            self._cancel = None
            self._has_ended = not isinstance(event, Unavailable)
            self._next_read = self._now + _RETRY_SECONDS
        if self._search:
            self._search()
        self._on_change()

    def _start_over(self, id: str) -> None:
        if self._cancel:
            self._cancel()
        self._id, self._cancel = id, None
        self._search = None
        self.is_wanted = self._has_ended = False
        self.origin = 0
        self.remaining: list[int] = []
