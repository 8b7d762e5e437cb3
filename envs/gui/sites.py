"""Where a task's pages come from: a folder that is handed to the browser file by file, or a live origin."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

# A reserved name, which no resolver knows.
FOLDER_ORIGIN = "https://app.test"
MAX_FILE_BYTES = 32 * 2**20
# Without the system's tables, so that a file has the same type on every machine.
_TYPES = mimetypes.MimeTypes()


def origin_of(url: str) -> str:
    """`scheme://host[:port]`, as a browser writes it. Raises `ValueError` for a malformed address."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    port = "" if parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme)) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


@dataclass(frozen=True)
class Site:
    """The one origin that a task's pages may reach. With a `folder`, no network is involved."""

    origin: str = FOLDER_ORIGIN
    folder: Path | None = None
    # Its files never change, and its pages store nothing. So they are cached, and one tab shows many in turn.
    stateless: bool = False

    def holds(self, url: str) -> bool:
        try:
            return origin_of(url) == self.origin
        except ValueError:
            return False

    def file(self, url: str) -> Path | None:
        """The file that an address names, unless it is missing, hidden, too large or outside the folder."""
        if self.folder is None:
            return None
        try:
            root = self.folder.resolve()
            path = (root / unquote(urlsplit(url).path).lstrip("/")).resolve()
            if path.is_dir():
                path = (path / "index.html").resolve()
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            return path if not hidden and path.is_file() and path.stat().st_size <= MAX_FILE_BYTES else None
        except (OSError, ValueError, RuntimeError):
            return None


def content_type(path: Path, content: bytes) -> str:
    kind = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
    if not kind.startswith("text/") and "javascript" not in kind:
        return kind
    try:
        content.decode()
    except UnicodeDecodeError:
        return kind  # The page's own declaration, or the browser's guess, decides.
    return f"{kind}; charset=utf-8"
