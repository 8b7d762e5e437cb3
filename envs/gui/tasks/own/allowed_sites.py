"""The folders and origins from which the operator lets users' tasks open pages."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from truegym.core.errors import BadInput
from truegym.envs.gui.browser.sites import FOLDER_ORIGIN, Site, parse_origin

SETTING = "TRUEGYM_GUI_SITES"
_HTTP = ("http", "https")


def find_allowed_site(address: str) -> tuple[Site, str]:
    """The allowed site that contains a URL or a path, and the URL at which the browser can load it."""
    entries = [entry.strip() for entry in os.environ.get(SETTING, "").split(",") if entry.strip()]
    try:
        parts = urlsplit(address)
        if parts.scheme in _HTTP:
            origin = parse_origin(address)
            if origin in [parse_origin(entry) for entry in entries if urlsplit(entry).scheme in _HTTP]:
                return Site(origin), address
            raise BadInput(f"{origin:.100} is not an allowed origin; the operator lists those in {SETTING}")
        if parts.scheme not in ("", "file"):
            raise BadInput(f"{address!r:.100} is neither an http(s) URL nor the path of a page")
        for folder in (Path(entry).expanduser().resolve() for entry in entries if "://" not in entry):
            page = (folder / unquote(parts.path)).resolve()
            if page.is_relative_to(folder):
                path = quote(page.relative_to(folder).as_posix() + "/" * page.is_dir()).removeprefix("./")
                url = urlunsplit((*urlsplit(FOLDER_ORIGIN)[:2], f"/{path}", parts.query, parts.fragment))
                if (site := Site(folder=folder)).find_file(url):
                    return site, url
    except BadInput:
        raise
    except (ValueError, OSError, RuntimeError) as error:
        raise BadInput(f"{address!r:.100} or an entry of {SETTING} is malformed: {error}") from None
    raise BadInput(
        f"{address!r:.100} is not a page in an allowed folder; the operator lists those in {SETTING}"
    )
