"""A bounded cache in which threads that want the same thing at once compute it once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """Keeps the latest results, up to a total `weight`. The rollouts of a group arrive together."""

    def __init__(self, capacity: int, weight: Callable[[T], int] = lambda _: 1) -> None:
        self._capacity, self._weight, self._held = capacity, weight, 0
        self._done: OrderedDict[Hashable, T] = OrderedDict()
        self._pending: dict[Hashable, Future[T]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._done:
                self._done.move_to_end(key)
                return self._done[key]
            theirs = self._pending.get(key)
            future = self._pending[key] = theirs or Future()
        if theirs:
            return theirs.result()
        try:
            result = compute()
        except BaseException as error:
            with self._lock:
                del self._pending[key]
            future.set_exception(error)
            raise
        with self._lock:
            del self._pending[key]
            self._done[key] = result
            self._held += self._weight(result)
            while self._held > self._capacity:
                self._held -= self._weight(self._done.popitem(last=False)[1])
        future.set_result(result)
        return result
