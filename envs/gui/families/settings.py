"""Families in Settings."""

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.family import Plan, each, family, item, one_of_many, pick, press
from truegym.envs.gui.families.goal import Edit
from truegym.envs.gui.families.kits import settings
from truegym.envs.gui.families.steps import Step, Type


@family("easy", "settings")
def settings_notifications(desk: Desk) -> Plan:
    """Switch one program's notifications."""
    desk.scene["settingsPage"] = "Notifications"
    target, *others = desk.where("programs")
    wanted = not desk.tables["programs"][target]["notifications"]
    return one_of_many(
        f"Turn {'on' if wanted else 'off'} notifications from {desk.text('programs', target, 'name')}.",
        [Edit("programs", target, {"notifications": wanted})],
        lambda key: [press(f"Notifications from {desk.text('programs', key, 'name')}")],
        target,
        others,
    )


@family("easy", "settings")
def settings_bluetooth(desk: Desk) -> Plan:
    """Connect a Bluetooth device."""
    target, *others = desk.where("devices", connected=False)
    return one_of_many(
        f"Connect the {desk.text('devices', target, 'name')} over Bluetooth.",
        [Edit("devices", target, {"connected": True})],
        lambda key: [settings.page("Bluetooth"), press("Connect", item(key))],
        target,
        others,
    )


@family("normal", "settings")
def settings_wifi(desk: Desk) -> Plan:
    """Join a network with its password."""
    target, *others = desk.where("networks", saved=False)
    name, password = (desk.text("networks", target, field) for field in ("name", "password"))
    return one_of_many(
        f'Join the Wi-Fi network "{name}". Its password is "{password}".',
        settings.joined(target),
        lambda key: [settings.page("Wi-Fi"), *settings.join(desk, key)],
        target,
        others,
    )


@family("normal", "settings")
def settings_privacy(desk: Desk) -> Plan:
    """Leave a permission to one program alone."""
    right, programs = desk.one(["camera", "microphone", "location"]), desk.tables["programs"]
    keeper, *others = desk.where("programs")
    holders = others[: desk.rng.randint(2, 4)]
    for key, program in programs.items():
        program[right] = key in holders

    def flip(keys: list[str]) -> list[Step]:
        return [
            settings.page("Privacy"),
            *(press(f"{right.capitalize()} for {programs[key]['name']}") for key in keys),
        ]

    return Plan(
        f"Change the privacy settings so that {programs[keeper]['name']}, and no other application, has "
        f"{right} access.",
        [Edit("programs", key, {right: key == keeper}) for key in [keeper, *holders]],
        reference=flip([keeper, *holders]),
        every_item=flip([keeper, *others]),
        near_miss=flip(holders),
    )


@family("hard", "settings")
def settings_travel(desk: Desk) -> Plan:
    """Change four settings on three pages."""
    now = desk.tables["settings"]["system"]
    zone = desk.one(zone for zone in desk.listed("zones") if zone != now["zone"])
    sleep, wrong_sleep = desk.some(
        (time for time in desk.listed("sleepTimes")[:-1] if time != now["sleep"]), 2
    )
    name, clock24 = f"{desk.user.last.lower()}-{desk.one(['travel', 'roaming', 'field'])}", not now["clock24"]

    def prepare(after: str) -> list[Step]:
        clock = [settings.page("Date & time"), *pick("Time zone", zone), press("24-hour clock")]
        renaming: list[Step] = [settings.page("About"), press("Rename"), Type(f"{name}\n")]
        return [*clock, *renaming, settings.page("Display"), *pick("Turn off screen after", after)]

    return Plan(
        f"Get this computer ready for my trip: set the time zone to {zone}, use the "
        f"{24 if clock24 else 12}-hour clock, have the screen turn off after {sleep}, and rename the "
        f'computer to "{name}".',
        [settings.system(zone=zone, clock24=clock24, sleep=sleep, computer=name)],
        reference=prepare(sleep),
        every_item=[*prepare(sleep), *each(lambda label: [press(label)], ["Night light", "Battery saver"])],
        near_miss=prepare(wrong_sleep),
    )
