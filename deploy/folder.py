"""Write generated files into a folder without overwriting anyone's work."""

from pathlib import Path

from truegym.core.errors import BadInput


def write_folder(files: dict[str, bytes], folder: Path) -> None:
    """The folder may hold nothing else, so no work is lost and no secret gets published with it."""
    try:
        for path in folder.rglob("*"):
            name = path.relative_to(folder).as_posix()
            if not (path.is_dir() or name.startswith(".git/") or path.read_bytes() == files.get(name)):
                raise BadInput(f"{folder} holds {name}, which we did not write; choose an empty folder")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise BadInput(f"can't write {error.filename}: {error.strerror}") from error
