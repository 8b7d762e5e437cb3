"""Build the seccomp filter from syscalls.txt, and answer the calls that it forwards to the supervisor."""

import ctypes
import errno
import fcntl
import os
import resource
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from truegym.core.sandbox import kernel

MAX_OPEN_FILES = 256
# The only descriptor that may send other descriptors. It is above the limit on open files, so once the child
# has handed over its listener and closed this one, no new file can get its number.
HANDOVER_FD = MAX_OPEN_FILES + 1
LARGE_ALLOCATION = 16 << 20

MAP_SHARED, MAP_ANONYMOUS, MAP_NORESERVE, PROT_WRITE = 0x1, 0x20, 0x4000, 0x2

_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_KILL, _ERRNO, _NOTIFY, _ALLOW = 0x80000000, 0x00050000, 0x7FC00000, 0x7FFF0000
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1

Code = list[bytes]


def _emit(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _load_argument(index: int, *, mask: int | None = None, high: bool = False) -> Code:
    load = [_emit(_LOAD, 16 + 8 * index + 4 * high)]
    return load if mask is None else [*load, _emit(_AND, mask)]


def _branch_on(values: tuple[int, ...], then: Code) -> Code:
    """Run `then`, which must return, if the loaded word is one of `values`."""
    last = len(values) - 1
    tests = [
        _emit(_IF_EQUAL, value, last - i, len(then) if i == last else 0) for i, value in enumerate(values)
    ]
    return tests + then


def _fail(code: int) -> Code:
    return [_emit(_RETURN, _ERRNO | code)]


_PASS, _ASK, _REFUSE = [_emit(_RETURN, _ALLOW)], [_emit(_RETURN, _NOTIFY)], _fail(errno.EPERM)


def _allow_if(
    index: int, values: tuple[int, ...], otherwise: Code = _REFUSE, mask: int | None = None
) -> Code:
    return _load_argument(index, mask=mask) + _branch_on(values, _PASS) + otherwise


def _allow_if_null(index: int) -> Code:
    return _load_argument(index) + _branch_on((0,), _branch_on_small(index, _PASS, _REFUSE)) + _REFUSE


def _branch_on_small(index: int, then: Code, otherwise: Code) -> Code:
    """Run `then` if the argument's high 32 bits are zero, or else `otherwise`."""
    return _load_argument(index, high=True) + _branch_on((0,), then) + otherwise


def _ask_if_large(index: int) -> Code:
    small = [*_load_argument(index), _emit(_IF_AT_LEAST, LARGE_ALLOCATION, 0, 1), *_ASK, *_PASS]
    return _branch_on_small(index, small, _ASK)


def _check_open(flags: int) -> Code:
    """Before ABI 3, Landlock lets O_TRUNC empty a file that is not opened for writing."""
    truncating = (os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | 3)
    return _load_argument(flags, mask=os.O_TRUNC | 3) + _branch_on(truncating, _fail(errno.EACCES)) + _PASS


_SHARED_MEMORY = MAP_SHARED | MAP_ANONYMOUS
_KEEP_CPU_LIMIT = _load_argument(1) + _branch_on((resource.RLIMIT_CPU,), _allow_if_null(2)) + _PASS
_ARGUMENT_CHECKS: dict[str, Code] = {
    "open": _check_open(1),
    "openat": _check_open(2),
    # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    "ioctl": _allow_if(1, (0x541B, 0x5421, 0x5450, 0x5451), _fail(errno.ENOTTY)),
    # Only duplicating and flags. F_SETOWN could signal any process, and locks and leases could stall one.
    "fcntl": _allow_if(1, (0, 1, 2, 3, 4, 1030), _fail(errno.EINVAL)),
    # PR_SET_NAME, PR_GET_NAME
    "prctl": _allow_if(0, (15, 16), _fail(errno.EINVAL)),
    # Lowering its limit on CPU time would get a run a SIGKILL that looks like one from outside.
    "setrlimit": _load_argument(0) + _branch_on((resource.RLIMIT_CPU,), _REFUSE) + _PASS,
    "prlimit64": _load_argument(0) + _branch_on((0,), _KEEP_CPU_LIMIT) + _REFUSE,
    # The children of a process that ignores SIGCHLD are reaped without their CPU time being counted.
    "rt_sigaction": _load_argument(0) + _branch_on((17,), _allow_if_null(1)) + _PASS,
    # Rust starts programs over a SOCK_SEQPACKET pair, which can do no more than a pipe. A pair of datagram
    # sockets could write to any address.
    "socketpair": _load_argument(0) + _branch_on((1,), _allow_if(1, (1, 5), mask=0xF)) + _REFUSE,
    "sendto": _allow_if_null(4),
    "sendmsg": _allow_if(0, (HANDOVER_FD,)),
    "mmap": _load_argument(3, mask=_SHARED_MEMORY) + _branch_on((_SHARED_MEMORY,), _ASK) + _ask_if_large(1),
    "mremap": _ask_if_large(2),
}
_TREATMENTS = {"allow": _PASS, "ask": _ASK, "pretend": _fail(0), "refuse": _REFUSE}


def assemble(machine: str) -> bytes:
    """Assemble the filter for one architecture, as classic BPF."""
    outcomes = {
        call.number: _ARGUMENT_CHECKS[name] if call.treatment == "check" else _TREATMENTS[call.treatment]
        for name, call in kernel.read_system_calls(machine).items()
        if call.treatment != "absent"
    }
    native = [_emit(_LOAD, 4), _emit(_IF_EQUAL, _AUDIT_ARCH[machine], 1, 0), _emit(_RETURN, _KILL)]
    return b"".join([*native, _emit(_LOAD, 0), *_build_search(_merge_spans(outcomes))])


def _merge_spans(outcomes: dict[int, Code]) -> list[tuple[int, Code]]:
    """Merge consecutive call numbers that have the same outcome. A span is listed by its first number."""
    spans: list[tuple[int, Code]] = []
    for number in range(max(outcomes) + 2):
        code = outcomes.get(number, _fail(errno.ENOSYS))
        if not spans or spans[-1][1] != code:
            spans.append((number, code))
    return spans


def _build_search(spans: list[tuple[int, Code]]) -> Code:
    """Build a binary search. It must be fast: at each install, the kernel runs it on every call number."""
    if len(spans) == 1:
        return spans[0][1]
    middle = len(spans) // 2
    below = _build_search(spans[:middle])
    return [_emit(_IF_AT_LEAST, spans[middle][0], len(below), 0), *below, *_build_search(spans[middle:])]


class Filter:
    """Assembled once in the helper, so that a child only has to install it."""

    def __init__(self) -> None:
        code = assemble(os.uname().machine)
        self._code = ctypes.create_string_buffer(code, len(code))
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._seccomp = kernel.read_native_calls()["seccomp"].number

    def install(self) -> int:
        """Apply the filter to this process. Return the descriptor on which forwarded calls arrive."""
        return kernel.syscall(self._seccomp, _SET_MODE_FILTER, _NEW_LISTENER, self._program)


@dataclass(frozen=True)
class Request:
    """A system call that waits for the supervisor. We read only registers, which the run can't alter."""

    id: int
    call: str
    arguments: tuple[int, ...]


def receive(listener: int) -> Request | None:
    """Return the next request, or None if its thread has died meanwhile."""
    buffer = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, buffer)
    except (FileNotFoundError, InterruptedError):
        return None
    request_id, _thread, _flags, number, _arch, _address, *arguments = struct.unpack("QIIiIQ6Q", buffer)
    return Request(request_id, _index_call_names()[number], tuple(arguments))


def answer(listener: int, request: Request, error: int) -> None:
    """Allow the call if `error` is 0. Otherwise make it fail with that errno."""
    with suppress(FileNotFoundError):
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", request.id, 0, -error, 0 if error else _CONTINUE))


@cache
def _index_call_names() -> dict[int, str]:
    return {call.number: name for name, call in kernel.read_native_calls().items()}
