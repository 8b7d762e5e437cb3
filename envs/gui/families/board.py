"""Families on the task board."""

from truegym.envs.gui.families.desk import Desk, strings
from truegym.envs.gui.families.family import Plan, each, family, item, one_of_many, press
from truegym.envs.gui.families.goal import Edit, says
from truegym.envs.gui.families.kits import board
from truegym.envs.gui.families.steps import Click, RightClick, Step, Type


@family("easy", "board")
def board_move(desk: Desk) -> Plan:
    """Drag a card to another column."""
    start, column = desk.some(desk.listed("columns"), 2)
    target, twin = board.twins(desk, column=start)
    others = [twin, *(key for key in desk.where("cards", column=start) if key not in (target, twin))]
    goal = [Edit("cards", target, {"column": column})]
    instruction = f'Move {board.spoken(desk, target)} to "{column}".'
    return one_of_many(instruction, goal, lambda key: board.drag(key, column), target, others)


@family("normal", "board")
def board_assign(desk: Desk) -> Plan:
    """Change a card's assignee and priority."""
    (owner, heir), (before, priority) = desk.some(desk.team, 2), desk.some(board.PRIORITIES, 2)
    target, twin = board.twins(desk, assignee=owner.name, priority=before)
    return one_of_many(
        f"On the board, assign {board.spoken(desk, target)} to {heir.name} and set its priority to "
        f"{priority}.",
        [Edit("cards", target, {"assignee": heir.name, "priority": priority})],
        lambda key: board.edit(key, assignee=heir.name, priority=priority),
        target,
        [twin],
    )


@family("normal", "board")
def board_comment(desk: Desk) -> Plan:
    """Comment on a card."""
    (target, twin), note = board.twins(desk), desk.word("notes")
    return one_of_many(
        f'On the board, add this comment to {board.spoken(desk, target)}: "{note}"',
        [
            Edit(
                "cards",
                target,
                {"comments": lambda comments: len(strings(comments)) == 1 and says(note)(*strings(comments))},
            )
        ],
        lambda key: [Click(item(key)), press("Write a comment"), Type(f"{note}\n"), board.CLOSE],
        target,
        [twin],
    )


@family("hard", "board")
def board_create(desk: Desk) -> Plan:
    """Create a card with four of its fields set."""
    [title], (column, *others) = board.new_titles(desk, 1), desk.shuffled(desk.listed("columns")[:-1])
    assignee, priority, label = (
        desk.one(desk.team).name,
        desk.one(["Low", "High", "Urgent"]),
        desk.word("labels"),
    )
    fields = {"assignee": assignee, "priority": priority, "label": label}
    return one_of_many(
        f'Create a card "{title}" in the "{column}" column of the board, assigned to {assignee}, with '
        f"{priority} priority and the label {label}.",
        [board.created(title, column, **fields)],
        lambda place: board.create(title, place, **fields),
        column,
        others,
    )


@family("hard", "board")
def board_archive_finished(desk: Desk) -> Plan:
    """Archive one person's finished cards."""
    name, done = desk.team[-1].name, desk.listed("columns")[-1]
    first, *titles = board.new_titles(desk, desk.rng.randint(4, 5))
    unfinished = board.card(desk, first, assignee=name)
    finished = [board.card(desk, title, assignee=name, column=done) for title in titles]

    def archive(key: str) -> list[Step]:
        return [RightClick(item(key)), press("Archive card", ".menu")]

    theirs = press(f"Only {name}")
    return Plan(
        f'On the board, archive every card in "{done}" that is assigned to {name}.',
        [Edit("cards", key, {"archived": True}) for key in finished],
        reference=[theirs, *each(archive, finished)],
        every_item=each(archive, desk.where("cards", column=done)),
        near_miss=[theirs, *each(archive, [*finished, unfinished])],
    )


@family("expert", "board")
def board_hand_over(desk: Desk) -> Plan:
    """Share out one person's open cards by their label."""
    leaver, (fixer, heir), done = desk.team[-1].name, desk.some(desk.team[:-1], 2), desk.listed("columns")[-1]
    label, *other_labels = desk.shuffled(desk.listed("labels"))
    last, *titles = board.new_titles(desk, 5)
    finished = board.card(desk, last, assignee=leaver, column=done)
    heirs = {
        board.card(desk, title, assignee=leaver, label=tag): (fixer if tag == label else heir).name
        for title, tag in zip(titles, [label, label, *other_labels[:2]], strict=True)
    }

    def hand_over(shares: dict[str, str]) -> list[Step]:
        return [press(f"Only {leaver}"), *each(lambda key: board.edit(key, assignee=shares[key]), shares)]

    return Plan(
        f'{leaver} is leaving. On the board, reassign their cards that are not in "{done}": those labeled '
        f"{label} go to {fixer.name}, and the rest to {heir.name}.",
        [Edit("cards", key, {"assignee": name}) for key, name in heirs.items()],
        reference=hand_over(heirs),
        every_item=hand_over(heirs | {finished: heir.name}),
        near_miss=hand_over(dict.fromkeys(heirs, heir.name)),
    )
