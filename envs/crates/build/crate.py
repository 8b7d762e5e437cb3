"""A crate with all that building it takes, so that neither Cargo nor the original folder is needed."""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB

# Each file's text by its path. Bytes that are not UTF-8 are held as lone surrogates.
Files = Mapping[str, str]

# Where builds write, so no crate may have files there.
OUTPUT_FOLDER = "target"
# The names of unit tests start with this, and those of `tests/NAME.rs` with `NAME`.
UNIT_TARGET = "src"
_MAX_UNPACKED_BYTES = 64 * MIB
_PATH_PART = re.compile(r"(?!\.\.?$)[^/\\\x00-\x1f\ud800-\udfff]{1,60}")
_MAX_PATH_PARTS = 12


def is_safe_path(path: str) -> bool:
    parts = path.split("/")
    is_plain = all(map(_PATH_PART.fullmatch, parts)) and not path.startswith(("-", "@"))
    return is_plain and len(parts) <= _MAX_PATH_PARTS and parts[0] != OUTPUT_FOLDER


def _check_path(path: str) -> str:
    if not is_safe_path(path):
        raise ValueError(f"{path!r:.80} is not a plain path inside the crate")
    return path


SafePath = Annotated[str, AfterValidator(_check_path)]
_Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_-]{0,99}$")]
_Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=200)]


class Record(BaseModel):
    """A part of a task file."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Package(Record):
    """One Cargo package, with its features chosen and its dependencies resolved."""

    name: _Name
    version: _Line
    license: str
    edition: Literal["2015", "2018", "2021", "2024"]
    library_name: _Name
    library_path: SafePath
    is_proc_macro: bool = False
    build_script: SafePath | None = None
    links: _Name | None = None
    features: tuple[_Line, ...] = ()
    # From the name that the code uses to an index into `Crate.dependencies`.
    externs: dict[_Name, int] = Field(default_factory=dict)
    build_externs: dict[_Name, int] = Field(default_factory=dict)
    archive: str = Field(description="The files, as `pack_files` writes them")


class Crate(Record):
    """A package to work in, with its dependencies and the tests that pass."""

    package: Package
    # Each needs only earlier ones.
    dependencies: tuple[Package, ...] = ()
    test_externs: dict[_Name, int] = Field(default_factory=dict)
    # The source files of the library. All other files are put back before a submission is graded.
    sources: tuple[SafePath, ...] = ()
    # The root file of each integration test.
    test_targets: dict[_Name, SafePath] = Field(default_factory=dict)
    tests: tuple[str, ...] = ()
    # Tests that exist, but don't pass reliably in the original.
    skipped_tests: tuple[Annotated[str, Field(pattern=r"^\w[\w:#-]*$")], ...] = ()
    # The limit for one test program.
    cpu_seconds: float = Field(default=10, gt=0, le=120)

    @model_validator(mode="after")
    def _check_indices(self) -> Self:
        for position, package in enumerate((*self.dependencies, self.package)):
            used = [*package.externs.values(), *package.build_externs.values()]
            used += self.test_externs.values() if package is self.package else ()
            if not all(0 <= index < position for index in used):
                raise ValueError(f"{package.name} needs a dependency that is not listed before it")
        return self

    @cached_property
    def files(self) -> Files:
        return unpack_files(self.package.archive)

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(self.model_dump_json().encode(), digest_size=12).hexdigest()

    def revise(self, files: Files | None = None, **fields: object) -> "Crate":
        """Copy the crate with changes. `model_copy` would carry the cached properties along."""
        package = self.package
        if files is not None:
            package = package.model_copy(update={"archive": pack_files(files)})
        known = {name: getattr(self, name) for name in Crate.model_fields}
        return Crate.model_validate({**known, "package": package, **fields})


def pack_files(files: Files) -> str:
    return base64.b64encode(zlib.compress(json.dumps(dict(files), sort_keys=True).encode())).decode()


def unpack_files(archive: str) -> Files:
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(archive), _MAX_UNPACKED_BYTES)
        files: dict[str, str] = json.loads(text)
        for path, content in files.items():
            _check_path(path)
            encode(content)
            if any(path[: slash.start()] in files for slash in re.finditer("/", path)):
                raise ValueError(f"{path!r:.80} is inside a file")
    except (ValueError, AttributeError, RecursionError, zlib.error) as error:
        raise BadInput(f"task: an archive is damaged or too large: {error}") from None
    return files


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def count_characters(text: str, byte: int) -> int:
    """Turn one of the compiler's offsets, which count bytes, into an index of `text`."""
    return byte if text.isascii() else len(decode(encode(text)[:byte]))


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")
