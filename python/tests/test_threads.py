"""The GIL, Ctrl-C and cancelling. Each solve here would outlast the test if nothing stopped it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import MACHINE, ZLIB, hard_block

import supersched
from supersched import Block, Environment

LONG = 120
HARD = "realistic-4"


@pytest.fixture(scope="module")
def block() -> Block:
    return hard_block()


def ask_for_labels(env: Environment) -> int:
    env.labels(time_limit=LONG)
    return env.ready[0]


@pytest.mark.parametrize(
    "call",
    [
        lambda block, stop: supersched.solve(block, HARD, time_limit=LONG, cancel=stop),
        lambda block, stop: supersched.label(block, HARD, time_limit=LONG, cancel=stop),
        lambda block, stop: supersched.compare(
            [block], HARD, "dhasy", time_limit=LONG, cancel=stop
        ),
        lambda block, stop: Environment(block, HARD).labels(time_limit=LONG, cancel=stop),
    ],
)
def test_ctrl_c_reaches_the_solver(
    block: Block, call: Callable[[Block, supersched.Cancellation], object]
) -> None:
    stop = supersched.Cancellation()
    # The timer's thread could not run if the call kept the GIL.
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call(block, stop)
    assert stop.cancelled


def test_ctrl_c_leaves_a_heuristic_and_later_calls_are_whole(block: Block) -> None:
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        supersched.schedule(block, HARD, ask_for_labels)
    assert supersched.solve(next(supersched.read_blocks(ZLIB)), MACHINE).status == "optimal"
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_another_thread_is_cancelled_and_gives_its_best(block: Block) -> None:
    stop = supersched.Cancellation()
    with ThreadPoolExecutor() as pool:
        future = pool.submit(supersched.solve, block, HARD, time_limit=LONG, cancel=stop)
        stop.cancel()
    assert future.result().status == "feasible"
    assert supersched.verify(block, HARD, future.result().cycles)


def test_an_environment_in_use_turns_a_second_thread_away(block: Block) -> None:
    env, stop = Environment(block, HARD), supersched.Cancellation()
    with ThreadPoolExecutor() as pool:
        future = pool.submit(env.labels, time_limit=LONG, cancel=stop)
        with pytest.raises(RuntimeError, match="in use"):
            while not future.done():
                env.copy()
        stop.cancel()
    assert future.result() == [None] * len(env.ready)


def test_threads_share_a_reader_and_get_what_one_gets() -> None:
    def costs(blocks: supersched.BlockReader) -> dict[str, float | None]:
        return {b.name: supersched.solve(b, MACHINE, work_limit=2000).cost for b in blocks}

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(costs, [supersched.read_blocks(ZLIB)] * 2)
    assert first | second == costs(supersched.read_blocks(ZLIB))


def test_the_interpreter_ends_while_a_daemon_thread_solves() -> None:
    program = f"""
import supersched, threading, time
block = next(supersched.read_blocks({str(ZLIB)!r}))
def work():
    while True: supersched.solve(block, "ideal-2")
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
