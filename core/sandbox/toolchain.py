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
def without(paths: tuple[str, ...], hidden: tuple[str, ...]) -> tuple[str, ...]:
    """Paths that cover `paths` less the `hidden` folders, since Landlock can only grant whole trees.

    A path inside a hidden folder stays: a virtual environment may well live in truegym's checkout.
    """
    real = dict.fromkeys(os.path.realpath(path) for path in paths)
    return tuple(part for path in real for part in _carve(path, hidden))


def _carve(path: str, hidden: tuple[str, ...]) -> Iterator[str]:
    if path in hidden:
        return
    if not any(folder.startswith(path.rstrip("/") + "/") for folder in hidden):
        yield path
        return
    with os.scandir(path) as entries:
        # A rule on a link is a rule on its target, which may be anywhere.
        children = [entry.path for entry in entries if not entry.is_symlink()]
    for child in children:
        yield from _carve(child, hidden)


def python_paths(packages: Iterable[str], but: str) -> tuple[str, ...]:
    """The standard library, the packages that this process has loaded, and the `packages` named.

    The package `but` is left out: an environment's worker lives beside its answers.
    """
    standard = {sysconfig.get_path("stdlib"), os.path.dirname(os.__file__)}
    standard.update(path for path in sys.path if path.endswith("lib-dynload"))
    # Where the standard library's own shared libraries are, in a Python that brings them along.
    libraries = [str(path) for path in Path(sys.base_prefix, "lib").glob("*.so*")]
    loaded = {name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names - {"truegym", but}
    found = [path for name in loaded.union(packages) for path in _package_paths(name)]
    return (*standard, *libraries, *found, *_TIME_ZONES)


def package_folders() -> tuple[str, ...]:
    """Where packages are installed. Without a virtual environment, that is inside the standard library."""
    library = Path(os.__file__).parent
    listed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return tuple(
        os.path.realpath(path) for path in [*listed, f"{library}/site-packages"] if os.path.isdir(path)
    )


def _package_paths(name: str) -> list[str]:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return []
    if spec is None:
        return []
    if folders := list(spec.submodule_search_locations or ()):
        return folders + [f"{folder}.libs" for folder in folders]  # A wheel's own shared libraries.
    return [spec.origin] if spec.has_location and spec.origin else []
