"""A cache that is bounded by bytes, and in which threads that ask for the same thing share the work."""

import gc
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from operator import itemgetter
from threading import Lock
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

from cachetools import LRUCache
from cachetools.keys import hashkey

P = ParamSpec("P")
T = TypeVar("T")

MIB = 2**20
# The cache's own bookkeeping.
_BYTES_PER_ENTRY = 400
_SHARED_BY_ALL = (type, ModuleType, BuiltinFunctionType)


def measure_bytes(value: object) -> int:
    """The memory that `value` keeps alive, apart from classes, modules and functions' globals."""
    seen: set[int] = set()
    total, level = 0, [value]
    while level:
        new = {id(one): one for one in level if id(one) not in seen and not isinstance(one, _SHARED_BY_ALL)}
        seen.update(new)
        total += sum(map(sys.getsizeof, new.values()))
        functions = [one for one in new.values() if isinstance(one, FunctionType)]
        level = gc.get_referents(*(one for one in new.values() if not isinstance(one, FunctionType)))
        level += [part for function in functions for part in (function.__closure__, function.__defaults__)]
    return total


class CachedFunction(Generic[P, T]):
    """`function`, with its latest results kept while they and their keys fit in `max_bytes`.

    The rollouts of a group arrive together, so a call waits for a running one that has the same key.
    It gets that call's result or error. Errors are not cached.
    """

    def __init__(
        self,
        function: Callable[P, T],
        max_bytes: int,
        size: Callable[[T], int] = measure_bytes,
        key: Callable[..., Hashable] = hashkey,
    ) -> None:
        self.max_bytes = max_bytes
        self._function, self._size, self._key = function, size, key
        self._entries: LRUCache[Hashable, tuple[T, int]] = LRUCache(max_bytes, getsizeof=itemgetter(1))
        # With `cachetools.cached`, waiting calls would each repeat one that failed or was too large to keep.
        self._running: dict[Hashable, Future[T]] = {}
        self._lock = Lock()

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        key = self._key(*args, **kwargs)
        with self._lock:
            if entry := self._entries.get(key):
                return entry[0]
            running = self._running.get(key)
            future = self._running[key] = running or Future()
        if running:
            return running.result()
        try:
            result = self._function(*args, **kwargs)
            size = self._size(result) + measure_bytes(key) + _BYTES_PER_ENTRY
            if size <= self.max_bytes:
                with self._lock:
                    self._entries[key] = result, size
        except BaseException as error:
            future.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._running[key]
        future.set_result(result)
        return result

    @property
    def used_bytes(self) -> int:
        return int(self._entries.currsize)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def cache_by_bytes(
    max_bytes: int, size: Callable[[Any], int] = measure_bytes, key: Callable[..., Hashable] = hashkey
) -> Callable[[Callable[P, T]], CachedFunction[P, T]]:
    """`CachedFunction` as a decorator."""
    return lambda function: CachedFunction(function, max_bytes, size, key)
