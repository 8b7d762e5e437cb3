"""The families in Settings."""

from truegym.envs.gui.grading.goal import Edit
from truegym.envs.gui.tasks.builtin.applications import settings
from truegym.envs.gui.tasks.builtin.computer import Computer
from truegym.envs.gui.tasks.builtin.family import act_on_first, click, family, locate, pick
from truegym.envs.gui.tasks.builtin.gestures import Gesture, Type
from truegym.envs.gui.tasks.builtin.task import Draft


@family("easy", "settings")
def settings_notifications(pc: Computer) -> Draft:
    """Switch one program's notifications."""
    pc.scene["settingsPage"] = "Notifications"
    keys, programs = pc.find("programs"), pc.tables["programs"]
    wanted = not programs[keys[0]]["notifications"]
    text = f"Turn {'on' if wanted else 'off'} notifications from {programs[keys[0]]['name']}."
    goal = [Edit("programs", keys[0], {"notifications": wanted})]
    return act_on_first(text, goal, lambda key: [click(f"Notifications from {programs[key]['name']}")], keys)


@family("easy", "settings")
def settings_bluetooth(pc: Computer) -> Draft:
    """Connect a Bluetooth device."""
    keys, page = pc.find("devices", connected=False), settings.open_page("Bluetooth")
    text = f"Connect the {pc.get_text('devices', keys[0], 'name')} over Bluetooth."
    goal = [Edit("devices", keys[0], {"connected": True})]
    return act_on_first(text, goal, lambda key: [page, click("Connect", locate(key))], keys)


@family("normal", "settings")
def settings_wifi(pc: Computer) -> Draft:
    """Join a network with its password."""
    keys, page = pc.find("networks", saved=False), settings.open_page("Wi-Fi")
    network, goal = pc.tables["networks"][keys[0]], settings.expect_network(keys[0])
    text = f'Join the Wi-Fi network "{network["name"]}". Its password is "{network["password"]}".'
    return act_on_first(text, goal, lambda key: [page, *settings.join(pc, key)], keys)


@family("normal", "settings")
def settings_privacy(pc: Computer) -> Draft:
    """Give a permission to one program only."""
    permission, programs = pc.choose(["camera", "microphone", "location"]), pc.tables["programs"]
    target, *others = pc.find("programs")
    holders = others[: pc.rng.randint(2, 4)]
    for key, program in programs.items():
        program[permission] = key in holders

    def toggle(*keys: str) -> list[Gesture]:
        return [click(f"{permission.capitalize()} for {programs[key]['name']}") for key in keys]

    return Draft(
        f"Change the privacy settings so that {programs[target]['name']}, and no other application, has "
        f"{permission} access.",
        [Edit("programs", key, {permission: key == target}) for key in [target, *holders]],
        reference=toggle(target, *holders),
        every_item=toggle(target, *others),
        near_miss=toggle(*holders),
    ).start_with(settings.open_page("Privacy"))


@family("hard", "settings")
def settings_travel(pc: Computer) -> Draft:
    """Change four settings on three pages."""
    old = pc.tables["settings"]["system"]
    zone = pc.choose(zone for zone in pc.get_list("zones") if zone != old["zone"])
    sleep, wrong_sleep = pc.sample((one for one in pc.get_list("sleepTimes")[:-1] if one != old["sleep"]), 2)
    name, clock24 = f"{pc.user.last.lower()}-{pc.choose(['travel', 'roaming', 'field'])}", not old["clock24"]
    set_clock = [settings.open_page("Date & time"), *pick("Time zone", zone), click("24-hour clock")]
    rename: list[Gesture] = [settings.open_page("About"), click("Rename"), Type(f"{name}\n")]
    return Draft(
        f"Get this computer ready for my trip: set the time zone to {zone}, use the "
        f"{24 if clock24 else 12}-hour clock, have the screen turn off after {sleep}, and rename the "
        f'computer to "{name}".',
        [Edit("settings", "system", {"zone": zone, "clock24": clock24, "sleep": sleep, "computer": name})],
        reference=pick("Turn off screen after", sleep),
        every_item=[*pick("Turn off screen after", sleep), click("Night light"), click("Battery saver")],
        near_miss=pick("Turn off screen after", wrong_sleep),
    ).start_with(*set_clock, *rename, settings.open_page("Display"))
