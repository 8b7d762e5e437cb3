"""Files: a home folder, and the steps that move about in it."""

from itertools import product

from truegym.envs.gui.families.desk import Desk, words
from truegym.envs.gui.families.family import press
from truegym.envs.gui.families.goal import Add, Change, Record, Remove, Value, anything
from truegym.envs.gui.families.steps import Click, Step, Type

DOCUMENTS, DOWNLOADS, DESKTOP = "Home/Documents", "Home/Downloads", "Home/Desktop"


def furnish(desk: Desk) -> None:
    rng = desk.rng
    desk.scene |= {"folder": DOCUMENTS, "fileGrid": rng.random() < 0.35, "diskUsed": rng.randrange(90, 440)}
    shelves = [f"{DOCUMENTS}/{name}" for name in desk.some(words()["document_folders"], 4)]
    for path in [DESKTOP, DOCUMENTS, DOWNLOADS, "Home/Music", "Home/Pictures", *shelves]:
        put(desk, path, folder=True, size=0)
    places = [DOCUMENTS] * 8 + [DOWNLOADS] * 6 + [DESKTOP] * 3 + shelves * 2
    *names, discarded = desk.some(product(desk.projects, words()["documents"]), len(places) + 1)
    for folder, (project, name) in zip(places, names, strict=True):
        put(desk, f"{folder}/{project} {name}")
    put(desk, f"Trash/{' '.join(discarded)}", origin=DOWNLOADS)
    for number in desk.some(range(1000, 9999), 7):
        put(desk, f"Home/Pictures/IMG_{number}.jpg")
    for song in words()["songs"]:
        put(desk, f"Home/Music/{song}.mp3")


def put(desk: Desk, path: str, **fields: Value) -> str:
    size = int(10 ** desk.rng.uniform(4.2, 6.9))
    record: Record = {
        "folder": False,
        "size": size,
        "modified": desk.ago(desk.rng.uniform(1, 200)),
        "text": "",
        # What tells one file from another, whatever it is renamed to.
        "content": name_of(path),
        "origin": None,
    }
    desk.tables["files"][path] = record | fields
    return path


def twins(desk: Desk, folder: str, **fields: Value) -> list[str]:
    """Plant three files whose names differ only a little."""
    stem, extension = desk.word("documents").split(".")
    project = desk.one(desk.spare_projects)
    versions = desk.some(["draft", "final", "v2", "v3", "old", "signed"], 3)
    return [put(desk, f"{folder}/{project} {stem} {version}.{extension}", **fields) for version in versions]


def shelves(desk: Desk) -> list[str]:
    """The folders inside Documents, in random order."""
    return [path for path in desk.where("files", folder=True) if parent_of(path) == DOCUMENTS]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def spoken(path: str) -> str:
    return path.removeprefix("Home/")


def copied(desk: Desk, path: str, to: str, **fields: Value) -> Add:
    return Add("files", desk.tables["files"][path] | fields, key=to)


def moved(desk: Desk, path: str, folder: str) -> list[Change]:
    origin = parent_of(path) if folder == "Trash" else None
    return [Remove("files", path), copied(desk, path, f"{folder}/{name_of(path)}", origin=origin)]


def made(path: str, *, folder: bool) -> Add:
    """The goal of a new folder, or of an attachment saved under its own name."""
    free = dict.fromkeys(["size", "modified"], anything)
    content = None if folder else name_of(path)
    return Add("files", {**free, "folder": folder, "text": "", "content": content}, key=path)


def entry(path: str) -> str:
    return f'.entries [data-path="{path}"]'


def tick(path: str) -> list[Step]:
    return [press("Select", entry(path))]


def visit(place: str) -> Click:
    return press(name_of(place), ".files .sidebar")


def command(label: str) -> Click:
    return press(label, ".files .toolbar")


def new_folder(name: str) -> list[Step]:
    return [command("New folder"), Type(f"{name}\n")]


def choose(*paths: str) -> list[Step]:
    """Click through a file or folder dialog, and confirm."""
    return [*(Click(f'.picker [data-path="{path}"]') for path in paths), Click(".dialog .primary")]
