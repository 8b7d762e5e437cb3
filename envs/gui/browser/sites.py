"""Where a task's pages come from: a folder whose files we serve to the browser, or a live origin."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

# `.test` is a reserved domain, so this name never resolves to a real host.
FOLDER_ORIGIN = "https://app.test"
MAX_FILE_BYTES = 32 * 2**20
# A new instance ignores the system's tables, so that a file has the same type on every machine.
_MIME_TYPES = mimetypes.MimeTypes()


def parse_origin(url: str) -> str:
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
    # True if its files never change and its pages store nothing, so files can be cached and the tab reused.
    stateless: bool = False

    def contains(self, url: str) -> bool:
        try:
            return parse_origin(url) == self.origin
        except ValueError:
            return False

    def find_file(self, url: str) -> Path | None:
        """The file that a URL names, unless it is missing, hidden, too large or outside the folder."""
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


def guess_content_type(path: Path, content: bytes) -> str:
    mime_type = _MIME_TYPES.guess_type(path.name)[0] or "application/octet-stream"
    if not mime_type.startswith("text/") and "javascript" not in mime_type:
        return mime_type
    try:
        content.decode()
    except UnicodeDecodeError:
        return mime_type  # The page's own declaration, or the browser's guess, decides.
    return f"{mime_type}; charset=utf-8"
