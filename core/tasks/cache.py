"""A cache that is bounded by bytes, and in which threads that ask for the same thing share the work."""

import gc
import sys
from collections.abc import Callable, Hashable
from operator import itemgetter
from threading import Condition
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

P = ParamSpec("P")
T = TypeVar("T")

MIB = 2**20
# The cache's own bookkeeping.
_BYTES_PER_ENTRY = 400
_SHARED_BY_ALL = (type, ModuleType, BuiltinFunctionType)


def retained_bytes(value: object) -> int:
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
    Errors are not kept.
    """

    def __init__(
        self,
        function: Callable[P, T],
        max_bytes: int,
        size: Callable[[T], int] = retained_bytes,
        key: Callable[..., Hashable] = hashkey,
    ) -> None:
        def call_and_measure(*args: P.args, **kwargs: P.kwargs) -> tuple[T, int]:
            result = function(*args, **kwargs)
            return result, size(result) + retained_bytes(key(*args, **kwargs)) + _BYTES_PER_ENTRY

        self.max_bytes = max_bytes
        self._entries: LRUCache[Hashable, tuple[T, int]] = LRUCache(max_bytes, getsizeof=itemgetter(1))
        self._call = cached(self._entries, key, condition=Condition())(call_and_measure)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._call(*args, **kwargs)[0]

    @property
    def used_bytes(self) -> int:
        return int(self._entries.currsize)

    def clear(self) -> None:
        self._call.cache_clear()


def cache_by_bytes(
    max_bytes: int, size: Callable[[Any], int] = retained_bytes, key: Callable[..., Hashable] = hashkey
) -> Callable[[Callable[P, T]], CachedFunction[P, T]]:
    """`CachedFunction` as a decorator."""
    return lambda function: CachedFunction(function, max_bytes, size, key)
