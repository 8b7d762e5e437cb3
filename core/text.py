"""Text from users' files, and text cut to size for messages."""

import contextlib
import re
from pathlib import Path

from truegym.core.errors import BadInput

MAX_FILE_BYTES = 256 * 2**20
# Unicode, and what Windows saves in the West, in Cyrillic and in East Asia. Given the choice of
# every encoding that exists, the detector misjudges short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)


def decode(data: bytes, source: str) -> str:
    """`data` as text, however it was saved, with its line ends as they are and no BOM."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is not None:
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode(encoding).removeprefix("\ufeff")
    raise BadInput(f"{source} is not text in an encoding that can be recognised; save it as UTF-8")


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The text of a user's file."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"can't read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise BadInput(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return decode(data, str(path))


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, ending in an ellipsis where some were cut."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def printable(text: str) -> str:
    """`text` with lone surrogates spelt out, since they can't be sent as UTF-8."""
    return text.encode("utf-8", "backslashreplace").decode()


def without_secrets(text: str) -> str:
    """`text` with the server's token and any login taken out of the addresses in it."""
    return re.sub(r"(?<=://)[^/@\s]+@", "", re.sub(r"/t/[\w.~-]+", "/t/TOKEN", text))
