"""Files: a home folder, and the gestures that navigate and change it."""

from itertools import product
from posixpath import basename, dirname

from truegym.envs.gui.grading.goal import SET_BY_APP, Add, Change, Record, Remove, Value
from truegym.envs.gui.tasks.builtin.computer import Computer, load_words
from truegym.envs.gui.tasks.builtin.family import click
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture, Type

DOCUMENTS, DOWNLOADS, DESKTOP = "Home/Documents", "Home/Downloads", "Home/Desktop"


def populate(pc: Computer) -> None:
    rng = pc.rng
    pc.scene |= {"folder": DOCUMENTS, "fileGrid": rng.random() < 0.35, "diskUsed": rng.randrange(90, 440)}
    subfolders = [f"{DOCUMENTS}/{name}" for name in pc.sample(load_words()["document_folders"], 4)]
    for path in [DESKTOP, DOCUMENTS, DOWNLOADS, "Home/Music", "Home/Pictures", *subfolders]:
        add_file(pc, path, folder=True, size=0)
    places = [DOCUMENTS] * 8 + [DOWNLOADS] * 6 + [DESKTOP] * 3 + subfolders * 2
    *names, discarded = pc.sample(product(pc.projects, load_words()["documents"]), len(places) + 1)
    for folder, (project, name) in zip(places, names, strict=True):
        add_file(pc, f"{folder}/{project} {name}")
    add_file(pc, f"Trash/{' '.join(discarded)}", origin=DOWNLOADS)
    for number in pc.sample(range(1000, 9999), 7):
        add_file(pc, f"Home/Pictures/IMG_{number}.jpg")
    for song in load_words()["songs"]:
        add_file(pc, f"Home/Music/{song}.mp3")


def add_file(pc: Computer, path: str, **fields: Value) -> str:
    record: Record = {
        "folder": False,
        "size": int(10 ** pc.rng.uniform(4.2, 6.9)),
        "modified": pc.format_ago(pc.rng.uniform(1, 200)),
        "text": "",
        # This identifies the file, even after it is renamed.
        "content": basename(path),
        "origin": None,
    }
    pc.tables["files"][path] = record | fields
    return path


def add_lookalikes(pc: Computer, folder: str, **fields: Value) -> list[str]:
    """Add three files whose names differ in one word."""
    stem, extension = pc.choose_word("documents").split(".")
    start = f"{folder}/{pc.choose(pc.spare_projects)} {stem}"
    versions = pc.sample(["draft", "final", "v2", "v3", "old", "signed"], 3)
    return [add_file(pc, f"{start} {version}.{extension}", **fields) for version in versions]


def choose_subfolder(pc: Computer) -> str:
    """One of the folders inside Documents."""
    return next(path for path in pc.find("files", folder=True) if dirname(path) == DOCUMENTS)


def describe(path: str) -> str:
    return path.removeprefix("Home/")


def expect_copy(pc: Computer, path: str, to: str, **fields: Value) -> Add:
    return Add("files", pc.tables["files"][path] | fields, key=to)


def expect_move(pc: Computer, path: str, folder: str) -> list[Change]:
    origin = dirname(path) if folder == "Trash" else None
    return [Remove("files", path), expect_copy(pc, path, f"{folder}/{basename(path)}", origin=origin)]


def expect_new(path: str, *, folder: bool) -> Add:
    """A new folder, or an attachment that is saved under its own name."""
    stamp = dict.fromkeys(["size", "modified"], SET_BY_APP)
    content = None if folder else basename(path)
    return Add("files", {**stamp, "folder": folder, "text": "", "content": content}, key=path)


def locate_file(path: str) -> str:
    return f'.entries [data-path="{path}"]'


def tick(path: str) -> Click:
    return click("Select", locate_file(path))


def visit(place: str) -> Click:
    return click(basename(place), ".files .sidebar")


def click_toolbar(label: str) -> Click:
    return click(label, ".files .toolbar")


def create_folder(name: str) -> list[Gesture]:
    return [click_toolbar("New folder"), Type(f"{name}\n")]


def pick_path(*paths: str) -> list[Gesture]:
    """Click through a file or folder dialog, and confirm."""
    return [*(Click(f'.picker [data-path="{path}"]') for path in paths), Click(".dialog .primary")]
