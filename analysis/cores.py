"""How many cores a job may use, and how to keep them busy without running ahead of the reader."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import Empty, Queue
from threading import Event, Thread
from typing import Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def thread_count() -> int:
    """The cores this process may run on, or TRITWATCH_THREADS if that is fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cap = os.environ.get("TRITWATCH_THREADS", "")
    return max(1, min(cores or 1, int(cap))) if cap.isdecimal() else cores or 1


def in_order(
    tasks: Sequence[Task],
    work: Callable[[Sequence[Task]], Generator[Iterable[Result], None, None]],
    *,
    threads: int,
    look_ahead: int,
) -> Generator[Result, None, None]:
    """The results of all tasks, in order. Closing the generator ends its threads.

    Tasks are dealt out in turn. `work` runs once in each thread, and yields the results of each
    of that thread's tasks. A thread waits when `look_ahead` of its results are unread.
    """
    lanes = [
        _Lane(work(tasks[first::threads]), look_ahead) for first in range(min(threads, len(tasks)))
    ]
    try:
        for lane in lanes:
            lane.start()
        for number in range(len(tasks)):
            yield from lanes[number % threads].next_task()
    finally:
        for lane in lanes:
            lane.stop()


@dataclass(frozen=True)
class _TaskEnd:
    error: BaseException | None = None


class _Lane(Thread, Generic[Result]):
    def __init__(self, tasks: Generator[Iterable[Result], None, None], look_ahead: int) -> None:
        super().__init__(daemon=True)
        self._tasks = tasks
        self._unread: Queue[Result | _TaskEnd] = Queue(max(2, look_ahead))
        self._stopping = Event()

    def run(self) -> None:
        try:
            with closing(self._tasks):
                for results in self._tasks:
                    for result in results:
                        if self._stopping.is_set():
                            return
                        self._unread.put(result)
                    self._unread.put(_TaskEnd())
        except BaseException as error:
            self._unread.put(_TaskEnd(error))

    def next_task(self) -> Iterator[Result]:
        while not isinstance(result := self._unread.get(), _TaskEnd):
            yield result
        if result.error:
            raise result.error

    def stop(self) -> None:
        self._stopping.set()
        while self.is_alive():
            with suppress(Empty):
                self._unread.get_nowait()
            self.join(0.001)
