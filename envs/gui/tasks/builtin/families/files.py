"""The families in Files."""

from posixpath import basename

from truegym.envs.gui.grading.goal import Remove
from truegym.envs.gui.tasks.builtin.applications import files
from truegym.envs.gui.tasks.builtin.applications.files import DESKTOP, DOCUMENTS, DOWNLOADS
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import act_on_first, click, family
from truegym.envs.gui.tasks.builtin.gestures import Click, DoubleClick, Drag, Gesture, Keys, RightClick, Type
from truegym.envs.gui.tasks.builtin.task import Draft

_SELECT_ALL = Keys(("ctrl", "a"))


@family("easy", "files")
def files_trash(pc: Computer) -> Draft:
    """Move one file among look-alikes to the Trash."""
    folder = pc.scene["folder"] = pc.choose([DOCUMENTS, DOWNLOADS, DESKTOP])
    target, lookalike, _ = files.add_lookalikes(pc, folder)
    trash = files.click_toolbar("Move to Trash")
    return Draft(
        f'Move the file "{basename(target)}" to the Trash.',
        files.expect_move(pc, target, "Trash"),
        reference=[Click(files.locate_file(target)), trash],
        every_item=[_SELECT_ALL, trash],
        near_miss=[Click(files.locate_file(lookalike)), trash],
    )


@family("easy", "files")
def files_drag(pc: Computer) -> Draft:
    """Move one file to another place."""
    folder, place = pc.sample([DOCUMENTS, DOWNLOADS, DESKTOP], 2)
    pc.scene["folder"] = folder
    paths = files.add_lookalikes(pc, folder)
    text = f'Move the file "{basename(paths[0])}" to {basename(place)}.'
    goal, onto = files.expect_move(pc, paths[0], place), files.visit(place).target
    return act_on_first(text, goal, lambda path: [Drag(files.locate_file(path), onto)], paths)


@family("normal", "files")
def files_rename(pc: Computer) -> Draft:
    """Rename a file in a subfolder."""
    folder = files.choose_subfolder(pc)
    target, second, third = files.add_lookalikes(pc, folder)
    stem, extension = f"{basename(target).split()[0]} approved {pc.now.year}", target.rpartition(".")[2]

    def rename(path: str, name: str = stem) -> list[Gesture]:
        return [RightClick(files.locate_file(path)), click("Rename", ".menu"), Type(f"{name}\n")]

    return Draft(
        f'In the folder {files.describe(folder)}, rename "{basename(target)}" to "{stem}.{extension}".',
        [Remove("files", target), files.expect_copy(pc, target, f"{folder}/{stem}.{extension}")],
        reference=rename(target),
        every_item=[*rename(target), *rename(second, f"{stem} 2"), *rename(third, f"{stem} 3")],
        near_miss=rename(second),
    ).start_with(DoubleClick(files.locate_file(folder)))


@family("normal", "files")
def files_restore(pc: Computer) -> Draft:
    """Put a file back from the Trash."""
    origin = files.choose_subfolder(pc)
    target, lookalike, _ = files.add_lookalikes(pc, "Trash", origin=origin)
    trash, restore = files.visit("Trash"), files.click_toolbar("Restore")
    return Draft(
        f'I deleted the file "{basename(target)}" by mistake. Put it back where it was.',
        files.expect_move(pc, target, origin),
        reference=[trash, Click(files.locate_file(target)), restore],
        every_item=[trash, _SELECT_ALL, restore],
        near_miss=[trash, Click(files.locate_file(lookalike)), restore],
    )


@family("hard", "files")
def files_copy_newest(pc: Computer) -> Draft:
    """Copy the version that was modified last."""
    folder = files.choose_subfolder(pc)
    newest, older, _ = versions = files.add_lookalikes(pc, DOWNLOADS)
    for age, path in enumerate(versions):
        pc.tables["files"][path]["modified"] = pc.format_ago(2 + 9 * age + pc.rng.uniform(0, 6))
    open_folder = [files.visit(DOCUMENTS), DoubleClick(files.locate_file(folder))]
    copy: list[Gesture] = [Keys(("ctrl", "c")), *open_folder, Keys(("ctrl", "v"))]
    return Draft(
        f'The Downloads folder has several versions of "{basename(newest).rpartition(" ")[0]}". Copy the '
        f"one that was modified last into {files.describe(folder)}.",
        [files.expect_copy(pc, newest, f"{folder}/{basename(newest)}")],
        reference=[files.tick(newest), *copy],
        every_item=[*map(files.tick, versions), *copy],
        near_miss=[files.tick(older), *copy],
    ).start_with(files.visit(DOWNLOADS), files.click_toolbar("List view"))


@family("hard", "files")
def files_gather(pc: Computer) -> Draft:
    """Make a folder and move a project's PDFs into it."""
    project, other = pc.sample(pc.spare_projects, 2)
    stems = pc.sample(["invoice", "quote", "receipt", "agreement", "manual", "permit"], pc.rng.randint(3, 4))
    wanted = [files.add_file(pc, f"{DOWNLOADS}/{project} {stem}.pdf") for stem in stems]
    decoy = files.add_file(pc, f"{DOWNLOADS}/{project} {stems[0]}.docx")
    files.add_file(pc, f"{DOWNLOADS}/{other} {stems[1]}.pdf")
    folder = f"{DOCUMENTS}/{project} papers"
    moves = [change for path in wanted for change in files.expect_move(pc, path, folder)]
    move = [files.click_toolbar("Move to"), *files.pick_path(folder)]
    return Draft(
        f'Create a folder "{basename(folder)}" in Documents, and move into it every PDF in Downloads whose '
        f'name starts with "{project}".',
        [files.expect_new(folder, folder=True), *moves],
        reference=[*map(files.tick, wanted), *move],
        every_item=[_SELECT_ALL, *move],
        near_miss=[*map(files.tick, [*wanted, decoy]), *move],
    ).start_with(*files.create_folder(basename(folder)), files.visit(DOWNLOADS))
