"""seccomp: the filter built from syscalls.txt, and the calls that it passes to the warden."""

import ctypes
import errno
import fcntl
import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from truegym.core.sandbox import kernel

OPEN_FILES = 256
# The one descriptor that may send others. It lies above the limit on open files, so once the child has
# handed over its listener and closed it, nothing can take its number.
HANDOVER_FD = OPEN_FILES + 1
LARGE_ALLOCATION = 16 << 20

MAP_SHARED, MAP_ANONYMOUS, MAP_NORESERVE, PROT_WRITE = 0x1, 0x20, 0x4000, 0x2

_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_KILL, _ERRNO, _NOTIFY, _ALLOW = 0x80000000, 0x00050000, 0x7FC00000, 0x7FFF0000
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1

Code = list[bytes]


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _argument(index: int, *, mask: int | None = None, high: bool = False) -> Code:
    load = [_op(_LOAD, 16 + 8 * index + 4 * high)]
    return load if mask is None else [*load, _op(_AND, mask)]


def _when(values: tuple[int, ...], then: Code) -> Code:
    """Run `then`, which must return, if the loaded word is one of `values`."""
    last = len(values) - 1
    tests = [_op(_IF_EQUAL, value, last - i, len(then) if i == last else 0) for i, value in enumerate(values)]
    return tests + then


def _fail(code: int) -> Code:
    return [_op(_RETURN, _ERRNO | code)]


_PASS, _ASK, _REFUSE = [_op(_RETURN, _ALLOW)], [_op(_RETURN, _NOTIFY)], _fail(errno.EPERM)


def _only(index: int, values: tuple[int, ...], otherwise: Code = _REFUSE, mask: int | None = None) -> Code:
    return _argument(index, mask=mask) + _when(values, _PASS) + otherwise


def _only_null(index: int) -> Code:
    return _argument(index) + _when((0,), _high_is_zero(index, _PASS, _REFUSE)) + _REFUSE


def _high_is_zero(index: int, then: Code, otherwise: Code) -> Code:
    return _argument(index, high=True) + _when((0,), then) + otherwise


def _ask_if_large(index: int) -> Code:
    small = [*_argument(index), _op(_IF_AT_LEAST, LARGE_ALLOCATION, 0, 1), *_ASK, *_PASS]
    return _high_is_zero(index, small, _ASK)


def _open(flags: int) -> Code:
    """Before ABI 3, Landlock lets O_TRUNC empty a file that is not opened for writing."""
    truncating = (os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | 3)
    return _argument(flags, mask=os.O_TRUNC | 3) + _when(truncating, _fail(errno.EACCES)) + _PASS


_SHARED_MEMORY = MAP_SHARED | MAP_ANONYMOUS
_RULES: dict[str, Code] = {
    "open": _open(1),
    "openat": _open(2),
    # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    "ioctl": _only(1, (0x541B, 0x5421, 0x5450, 0x5451), _fail(errno.ENOTTY)),
    # Duplicates and flags. F_SETOWN would aim a signal at any process; locks and leases would stall one.
    "fcntl": _only(1, (0, 1, 2, 3, 4, 1030), _fail(errno.EINVAL)),
    # PR_SET_NAME, PR_GET_NAME
    "prctl": _only(0, (15, 16), _fail(errno.EINVAL)),
    "prlimit64": _only(0, (0,)),
    # The children of a process that ignores SIGCHLD vanish with their CPU time uncounted.
    "rt_sigaction": _argument(0) + _when((17,), _only_null(1)) + _PASS,
    # Rust starts programs over a SOCK_SEQPACKET pair, which is a pipe by another name. A pair of
    # datagram sockets could write to any address.
    "socketpair": _argument(0) + _when((1,), _only(1, (1, 5), mask=0xF)) + _REFUSE,
    "sendto": _only_null(4),
    "sendmsg": _only(0, (HANDOVER_FD,)),
    "mmap": _argument(3, mask=_SHARED_MEMORY) + _when((_SHARED_MEMORY,), _ASK) + _ask_if_large(1),
    "mremap": _ask_if_large(2),
}
_TREATMENTS = {"allow": _PASS, "ask": _ASK, "pretend": _fail(0), "refuse": _REFUSE}


def assemble(machine: str) -> bytes:
    """The filter for one architecture, as classic BPF."""
    calls = sorted(kernel.system_calls_of(machine).values(), key=lambda call: call.number)
    rules = [
        (call.number, _RULES[call.name] if call.treatment == "check" else _TREATMENTS[call.treatment])
        for call in calls
        if call.treatment != "absent"
    ]
    native = [_op(_LOAD, 4), _op(_IF_EQUAL, _AUDIT_ARCH[machine], 1, 0), _op(_RETURN, _KILL)]
    return b"".join([*native, _op(_LOAD, 0), *_search(_spans(rules))])


def _spans(rules: list[tuple[int, Code]]) -> list[tuple[int, Code]]:
    """Each run of neighbouring numbers with one outcome, by its first number."""
    listed, absent = dict(rules), _fail(errno.ENOSYS)
    spans: list[tuple[int, Code]] = []
    for number in range(max(listed) + 2):
        code = listed.get(number, absent)
        if not spans or spans[-1][1] != code:
            spans.append((number, code))
    return spans


def _search(spans: list[tuple[int, Code]]) -> Code:
    """A binary search. The kernel tries the filter on every number as it installs it, in every run."""
    if len(spans) == 1:
        return spans[0][1]
    middle = len(spans) // 2
    below = _search(spans[:middle])
    return [_op(_IF_AT_LEAST, spans[middle][0], len(below), 0), *below, *_search(spans[middle:])]


class Filter:
    """Made once in the helper, so that a child has only to install it."""

    def __init__(self) -> None:
        code = assemble(os.uname().machine)
        self._code = ctypes.create_string_buffer(code, len(code))
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._seccomp = kernel.system_calls()["seccomp"].number

    def install(self) -> int:
        """Filter this process from now on. Returns the descriptor on which its requests arrive."""
        return kernel.syscall(self._seccomp, _SET_MODE_FILTER, _NEW_LISTENER, self._program)


@dataclass(frozen=True)
class Request:
    """A system call that waits for the warden. Only registers are read, which the caller can't change."""

    id: int
    thread: int
    call: str
    arguments: tuple[int, ...]


def receive(listener: int) -> Request | None:
    """The next request, or None if its thread has died meanwhile."""
    buffer = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, buffer)
    except (FileNotFoundError, InterruptedError):
        return None
    request_id, thread, _flags, number, _arch, _address, *arguments = struct.unpack("QIIiIQ6Q", buffer)
    return Request(request_id, thread, _names()[number], tuple(arguments))


def answer(listener: int, request: Request, error: int) -> None:
    """Let the call go ahead if `error` is 0; else make it fail."""
    with suppress(FileNotFoundError):
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", request.id, 0, -error, 0 if error else _CONTINUE))


@cache
def _names() -> dict[int, str]:
    return {call.number: name for name, call in kernel.system_calls().items()}
