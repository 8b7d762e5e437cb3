"""Text from users' files, and text cut to size for messages."""

import gzip
import re
import warnings
import zlib
from pathlib import Path

from truegym.core.errors import BadInput

MAX_FILE_BYTES = 256 * 2**20
# Unicode, and what Windows saves in the West, in Cyrillic and in East Asia. Given the choice of
# every encoding that exists, the detector misjudges more short files.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)
# Valid UTF-8 and a BOM leave no doubt. Any other encoding is a guess, unless the file is plain ASCII.
_CERTAIN = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_REMEDY = "name its real encoding (--encoding, or encoding=) or save it as UTF-8"


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """`data` as text, with its line ends as they are and no BOM."""
    import chardet

    name = encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if name is None:
        raise BadInput(f"{source} is not text in an encoding that can be recognised; {_REMEDY}")
    try:
        text = data.decode(name)
    except UnicodeError as error:
        raise BadInput(f"{source} is not text in {name} ({error}); {_REMEDY}") from None
    except (LookupError, ValueError):
        raise BadInput(f"encoding: {name!r:.40} is not a text encoding, such as utf-8 or cp1250") from None
    if not (encoding or name.lower() in _CERTAIN or (text.isascii() and len(text) == len(data))):
        warnings.warn(f"{source} was read as {name}, which is a guess; to be sure, {_REMEDY}", stacklevel=2)
    return text.removeprefix("\ufeff")


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES, encoding: str | None = None) -> str:
    """The text of a user's file, which is unpacked if its name ends in `.gz`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(f"{path} is not a whole gzip file: {error}") from None
    except OSError as error:
        raise BadInput(f"can't read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise BadInput(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return decode(data, str(path), encoding)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, ending in an ellipsis where some were cut."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def escape_surrogates(text: str) -> str:
    """`text` with lone surrogates spelt out, since they can't be sent as UTF-8."""
    return text.encode("utf-8", "backslashreplace").decode()


def strip_secrets(text: str) -> str:
    """`text` with the server's token and any login taken out of the addresses in it."""
    return re.sub(r"(?<=://)[^/@\s]+@", "", re.sub(r"/t/[\w.~-]+", "/t/TOKEN", text))
