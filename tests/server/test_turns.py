"""Turns, on an event loop whose clock moves only when a test or a timer moves it."""

import asyncio

from hanoi_stream.server.turns import TURN_SECONDS, Turns


class MadeUpClock(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__()
        self.now = 0.0
        self.passes = 0
        select = self._selector.select

        def jump(timeout):
            assert timeout is not None, "every task waits, and no timer is set"
            self.now += timeout
            self.passes += 1
            return select(0)

        self._selector.select = jump

    def time(self):
        return self.now


def run(main):
    with asyncio.Runner(loop_factory=MadeUpClock) as runner:
        loop = runner.get_loop()
        return runner.run(main(Turns(loop.time), loop))


async def work(turns, loop, seconds, count, log, name=None):
    for _ in range(count):
        async with turns.take():
            loop.now += seconds
            log.append((name, loop.passes))


def test_each_pass_of_the_loop_has_one_turn_at_most():
    async def main(turns, loop):
        log = []
        await asyncio.gather(*(work(turns, loop, 0.001, 5, log) for _ in range(20)))
        return [number for _, number in log]

    passes = run(main)
    assert len(set(passes)) == len(passes) == 100


def test_time_is_shared_evenly_between_cheap_and_costly_work():
    async def main(turns, loop):
        log = []
        cheap = [work(turns, loop, 0.001, 100, log, "cheap") for _ in range(2)]
        await asyncio.gather(*cheap, work(turns, loop, 0.004, 100, log, "costly"))
        return [name for name, _ in log[:90]]

    assert 9 <= run(main).count("costly") <= 11


def test_a_newcomer_does_not_wait_behind_a_busy_crowd():
    async def main(turns, loop):
        crowd = [work(turns, loop, TURN_SECONDS, 9, []) for _ in range(100)]
        busy = asyncio.gather(*crowd)
        await asyncio.sleep(310 * TURN_SECONDS)
        began = loop.now
        async with turns.take():
            waited = loop.now - began
        await busy
        return waited

    assert run(main) <= 3 * TURN_SECONDS


def test_one_slow_turn_does_not_starve_a_task_in_a_crowd():
    async def main(turns, loop):
        log = []

        async def unlucky():
            await work(turns, loop, 0.1, 1, log)
            await work(turns, loop, TURN_SECONDS, 1, log, "again")

        crowd = [work(turns, loop, TURN_SECONDS, 100, log) for _ in range(10)]
        await asyncio.gather(unlucky(), *crowd)
        return [name for name, _ in log].index("again")

    assert run(main) <= 70


def test_after_a_long_turn_the_loop_is_free_for_many_passes():
    async def main(turns, loop):
        log = []
        busy = asyncio.create_task(work(turns, loop, 0.1, 2, log))
        for _ in range(20):
            await asyncio.sleep(0)
        done = len(log)
        await busy
        return done

    assert run(main) == 1


def test_a_task_that_is_cancelled_at_any_moment_does_not_keep_the_turn():
    async def main(turns, loop):
        for passes in range(6):
            log = []
            tasks = [
                asyncio.create_task(work(turns, loop, 0, 1, log, n)) for n in "abc"
            ]
            for _ in range(passes):
                await asyncio.sleep(0)
            tasks[1].cancel()
            await tasks[2]
            assert log[-1][0] == "c"

    run(main)
