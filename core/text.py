"""Text from users' files, and text cut to size for messages."""

from pathlib import Path

from truegym.core.errors import BadInput

MAX_FILE_BYTES = 256 * 2**20
# Unicode, then the legacy encodings in common use. Among all that exist, short files get misjudged.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]


def decode(data: bytes, source: str) -> str:
    """`data` as text, however it was saved, with its line ends as they are and no BOM."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if best is None:
        raise BadInput(f"{source} is not text in an encoding that can be recognised; save it as UTF-8")
    return str(best).removeprefix("\ufeff")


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
