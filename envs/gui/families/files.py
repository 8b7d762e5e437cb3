"""Families in Files."""

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.family import Plan, each, family, one_of_many, press
from truegym.envs.gui.families.goal import Remove
from truegym.envs.gui.families.kits import files
from truegym.envs.gui.families.kits.files import DESKTOP, DOCUMENTS, DOWNLOADS, name_of
from truegym.envs.gui.families.steps import Click, DoubleClick, Drag, Keys, RightClick, Step, Type

_SELECT_ALL = Keys(("ctrl", "a"))


@family("easy", "files")
def files_trash(desk: Desk) -> Plan:
    """Move one file among look-alikes to the Trash."""
    folder = desk.scene["folder"] = desk.one([DOCUMENTS, DOWNLOADS, DESKTOP])
    target, twin, _ = files.twins(desk, folder)
    trash = files.command("Move to Trash")
    return Plan(
        f'Move the file "{name_of(target)}" to the Trash.',
        files.moved(desk, target, "Trash"),
        reference=[Click(files.entry(target)), trash],
        every_item=[_SELECT_ALL, trash],
        near_miss=[Click(files.entry(twin)), trash],
    )


@family("easy", "files")
def files_drag(desk: Desk) -> Plan:
    """Move one file to another place."""
    folder, place = desk.some([DOCUMENTS, DOWNLOADS, DESKTOP], 2)
    desk.scene["folder"] = folder
    target, *twins = files.twins(desk, folder)
    return one_of_many(
        f'Move the file "{name_of(target)}" to {name_of(place)}.',
        files.moved(desk, target, place),
        lambda path: [Drag(files.entry(path), files.visit(place).target)],
        target,
        twins,
    )


@family("normal", "files")
def files_rename(desk: Desk) -> Plan:
    """Rename a file in a subfolder."""
    shelf = files.shelves(desk)[0]
    target, *twins = files.twins(desk, shelf)
    stem, extension = f"{name_of(target).split()[0]} approved {desk.now.year}", target.rpartition(".")[2]

    def rename(path: str, name: str = stem) -> list[Step]:
        return [RightClick(files.entry(path)), press("Rename", ".menu"), Type(f"{name}\n")]

    enter = DoubleClick(files.entry(shelf))
    return Plan(
        f'In the folder {files.spoken(shelf)}, rename "{name_of(target)}" to "{stem}.{extension}".',
        [Remove("files", target), files.copied(desk, target, f"{shelf}/{stem}.{extension}")],
        reference=[enter, *rename(target)],
        every_item=[enter, *rename(target), *rename(twins[0], f"{stem} 2"), *rename(twins[1], f"{stem} 3")],
        near_miss=[enter, *rename(twins[0])],
    )


@family("normal", "files")
def files_restore(desk: Desk) -> Plan:
    """Put a file back from the Trash."""
    origin = files.shelves(desk)[0]
    target, twin, _ = files.twins(desk, "Trash", origin=origin)
    trash, restore = files.visit("Trash"), files.command("Restore")
    return Plan(
        f'I deleted the file "{name_of(target)}" by mistake. Put it back where it was.',
        files.moved(desk, target, origin),
        reference=[trash, Click(files.entry(target)), restore],
        every_item=[trash, _SELECT_ALL, restore],
        near_miss=[trash, Click(files.entry(twin)), restore],
    )


@family("hard", "files")
def files_copy_newest(desk: Desk) -> Plan:
    """Copy the version that was modified last."""
    shelf = files.shelves(desk)[0]
    newest, *older = versions = files.twins(desk, DOWNLOADS)
    for age, path in enumerate(versions):
        desk.tables["files"][path]["modified"] = desk.ago(2 + 9 * age + desk.rng.uniform(0, 6))

    def copy(paths: list[str]) -> list[Step]:
        there: list[Step] = [files.visit(DOCUMENTS), DoubleClick(files.entry(shelf)), Keys(("ctrl", "v"))]
        return [
            files.visit(DOWNLOADS),
            files.command("List view"),
            *each(files.tick, paths),
            Keys(("ctrl", "c")),
            *there,
        ]

    return Plan(
        f'The Downloads folder has several versions of "{name_of(newest).rpartition(" ")[0]}". Copy the '
        f"one that was modified last into {files.spoken(shelf)}.",
        [files.copied(desk, newest, f"{shelf}/{name_of(newest)}")],
        reference=copy([newest]),
        every_item=copy(versions),
        near_miss=copy(older[:1]),
    )


@family("hard", "files")
def files_gather(desk: Desk) -> Plan:
    """Make a folder and move a project's PDFs into it."""
    project, other = desk.some(desk.spare_projects, 2)
    stems = desk.some(
        ["invoice", "quote", "receipt", "agreement", "manual", "permit"], desk.rng.randint(3, 4)
    )
    wanted = [files.put(desk, f"{DOWNLOADS}/{project} {stem}.pdf") for stem in stems]
    decoy = files.put(desk, f"{DOWNLOADS}/{project} {stems[0]}.docx")
    files.put(desk, f"{DOWNLOADS}/{other} {stems[1]}.pdf")
    folder = f"{DOCUMENTS}/{project} papers"

    def gather(selecting: list[Step]) -> list[Step]:
        moving = [files.command("Move to"), *files.choose(folder)]
        return [*files.new_folder(name_of(folder)), files.visit(DOWNLOADS), *selecting, *moving]

    return Plan(
        f'Create a folder "{name_of(folder)}" in Documents, and move into it every PDF in Downloads whose '
        f'name starts with "{project}".',
        [
            files.made(folder, folder=True),
            *(change for path in wanted for change in files.moved(desk, path, folder)),
        ],
        reference=gather(each(files.tick, wanted)),
        every_item=gather([_SELECT_ALL]),
        near_miss=gather(each(files.tick, [*wanted, decoy])),
    )
