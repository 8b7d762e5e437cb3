"""The paths that a run may read: libraries and what the caller names, but never truegym or other runs."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

PACKAGE = str(Path(__file__).resolve().parents[2])
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
_TIME_ZONES = ("/usr/share/zoneinfo", "/etc/localtime")


@lru_cache(maxsize=64)
def exclude(paths: tuple[str, ...], hidden: tuple[str, ...]) -> tuple[str, ...]:
    """Return paths that cover `paths` without the `hidden` folders. Landlock can only grant whole trees.

    A path inside a hidden folder is kept, because a virtual environment may be in truegym's checkout.
    """
    real = dict.fromkeys(os.path.realpath(path) for path in paths)
    return tuple(part for path in real for part in _split_around(path, hidden))


def _split_around(path: str, hidden: tuple[str, ...]) -> Iterator[str]:
    if path in hidden:
        return
    if not any(folder.startswith(path.rstrip("/") + "/") for folder in hidden):
        yield path
        return
    with os.scandir(path) as entries:
        # Granting a symbolic link would grant its target, which may be anywhere.
        children = [entry.path for entry in entries if not entry.is_symlink()]
    for child in children:
        yield from _split_around(child, hidden)


def find_python_paths(packages: Iterable[str], excluded: str) -> tuple[str, ...]:
    """Find the standard library, the packages that this process has loaded, and the named `packages`.

    The `excluded` package is left out, because an environment's worker is in the same package as its answers.
    """
    standard = {sysconfig.get_path("stdlib"), os.path.dirname(os.__file__)}
    standard.update(path for path in sys.path if path.endswith("lib-dynload"))
    # Some Python builds keep the standard library's shared libraries here.
    libraries = [str(path) for path in Path(sys.base_prefix, "lib").glob("*.so*")]
    loaded = (
        {name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names - {"truegym", excluded}
    )
    found = [path for name in loaded.union(packages) for path in _find_package_paths(name)]
    return (*standard, *libraries, *found, *_TIME_ZONES)


def find_package_folders() -> tuple[str, ...]:
    """Find where packages are installed. Without a virtual environment, that is in the standard library."""
    library = Path(os.__file__).parent
    listed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return tuple(
        os.path.realpath(path) for path in [*listed, f"{library}/site-packages"] if os.path.isdir(path)
    )


def _find_package_paths(name: str) -> list[str]:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    if folders := list(spec.submodule_search_locations or ()):
        return folders + [f"{folder}.libs" for folder in folders]  # A wheel's own shared libraries.
    return [spec.origin] if spec.has_location and spec.origin else []
