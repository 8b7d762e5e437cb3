"""The families on the task board."""

from truegym.envs.gui.grading.goal import Edit, Rule, Value, accept_text, as_strings
from truegym.envs.gui.tasks.builtin.applications import board
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import act_on_first, click, family, locate, repeat
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture, RightClick, Type
from truegym.envs.gui.tasks.builtin.task import Draft


@family("easy", "board")
def board_move(pc: Computer) -> Draft:
    """Drag a card to another column."""
    start, column = pc.sample(pc.get_list("columns"), 2)
    keys = board.add_lookalikes(pc, column=start)
    keys += [key for key in pc.find("cards", column=start) if key not in keys]
    text = f'Move {board.describe(pc, keys[0])} to "{column}".'
    goal = [Edit("cards", keys[0], {"column": column})]
    return act_on_first(text, goal, lambda key: board.drag(key, column), keys)


@family("normal", "board")
def board_assign(pc: Computer) -> Draft:
    """Change a card's assignee and priority."""
    (old_owner, owner), (old_priority, priority) = pc.sample(pc.team, 2), pc.sample(board.PRIORITIES, 2)
    keys = board.add_lookalikes(pc, assignee=old_owner.name, priority=old_priority)
    card, fields = board.describe(pc, keys[0]), {"assignee": owner.name, "priority": priority}
    text = f"On the board, assign {card} to {owner.name} and set its priority to {priority}."
    return act_on_first(text, [Edit("cards", keys[0], fields)], lambda key: board.edit(key, **fields), keys)


@family("normal", "board")
def board_comment(pc: Computer) -> Draft:
    """Comment on a card."""
    keys, note = board.add_lookalikes(pc), pc.choose_word("notes")

    def has_only_note(comments: Value) -> bool:
        return list(map(accept_text(note).accepts, as_strings(comments))) == [True]

    return act_on_first(
        f'On the board, add this comment to {board.describe(pc, keys[0])}: "{note}"',
        [Edit("cards", keys[0], {"comments": Rule([note], has_only_note)})],
        lambda key: [Click(locate(key)), click("Write a comment"), Type(f"{note}\n"), board.CLOSE],
        keys,
    )


@family("hard", "board")
def board_create(pc: Computer) -> Draft:
    """Create a card with four of its fields set."""
    [title], columns = board.choose_new_titles(pc, 1), pc.shuffle(pc.get_list("columns")[:-1])
    assignee, priority = pc.choose(pc.team).name, pc.choose(["Low", "High", "Urgent"])
    fields = {"assignee": assignee, "priority": priority, "label": pc.choose_word("labels")}
    return act_on_first(
        f'Create a card "{title}" in the "{columns[0]}" column of the board, assigned to {assignee}, with '
        f"{priority} priority and the label {fields['label']}.",
        [board.expect_card(title, columns[0], **fields)],
        lambda column: board.create(title, column, **fields),
        columns,
    )


@family("hard", "board")
def board_archive_finished(pc: Computer) -> Draft:
    """Archive one person's finished cards."""
    name, done = pc.team[-1].name, pc.get_list("columns")[-1]
    first, *titles = board.choose_new_titles(pc, pc.rng.randint(4, 5))
    unfinished = board.add_card(pc, first, assignee=name)
    finished = [board.add_card(pc, title, assignee=name, column=done) for title in titles]

    def archive(key: str) -> list[Gesture]:
        return [RightClick(locate(key)), click("Archive card", ".menu")]

    return Draft(
        f'On the board, archive every card in "{done}" that is assigned to {name}.',
        [Edit("cards", key, {"archived": True}) for key in finished],
        reference=[click(f"Only {name}"), *repeat(archive, finished)],
        every_item=repeat(archive, pc.find("cards", column=done)),
        near_miss=[click(f"Only {name}"), *repeat(archive, [*finished, unfinished])],
    )


@family("expert", "board")
def board_hand_over(pc: Computer) -> Draft:
    """Reassign one person's open cards by their label."""
    leaver, done = pc.team[-1].name, pc.get_list("columns")[-1]
    specialist, successor = (person.name for person in pc.sample(pc.team[:-1], 2))
    label, *other_labels = pc.shuffle(pc.get_list("labels"))
    last, *titles = board.choose_new_titles(pc, 5)
    finished = board.add_card(pc, last, assignee=leaver, column=done)
    owners = {
        board.add_card(pc, title, assignee=leaver, label=tag): specialist if tag == label else successor
        for title, tag in zip(titles, [label, label, *other_labels[:2]], strict=True)
    }
    reassign = repeat(lambda key: board.edit(key, assignee=owners[key]), owners)
    return Draft(
        f'{leaver} is leaving. On the board, reassign their cards that are not in "{done}": those labeled '
        f"{label} go to {specialist}, and the rest to {successor}.",
        [Edit("cards", key, {"assignee": name}) for key, name in owners.items()],
        reference=reassign,
        every_item=[*reassign, *board.edit(finished, assignee=successor)],
        near_miss=repeat(lambda key: board.edit(key, assignee=successor), owners),
    ).start_with(click(f"Only {leaver}"))
