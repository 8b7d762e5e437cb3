"""Settings: the system's preferences, networks, devices and programs."""

from itertools import product

from truegym.envs.gui.grading.goal import Change, Edit
from truegym.envs.gui.tasks.builtin.computer import Computer, load_words
from truegym.envs.gui.tasks.builtin.family import click, locate
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture, Type

_PAGES = ["Wi-Fi", "Bluetooth", "Notifications", "Appearance", "Display", "Sound", "Privacy", "About"]
_SWITCHES = ["quiet", "lockScreen", "nightLight", "batterySaver", "mono", "clock24", "updates"]
_PERMISSIONS = ["notifications", "camera", "microphone", "location"]


def populate(pc: Computer) -> None:
    rng, words = pc.rng, load_words()
    pc.scene["settingsPage"] = pc.choose(_PAGES)
    pc.scene |= {"zones": words["zones"], "sleepTimes": words["sleep_times"]}
    office = _add_network(pc, f"{pc.companies[0]} Office", saved=True)
    nearby = [f"{company} {kind}" for company in pc.companies[1:3] for kind in ("Guest", "Staff")]
    for name in pc.shuffle([*nearby, f"{pc.strangers[0].last} Home"]):
        _add_network(pc, name, saved=False)
    pc.tables["settings"]["system"] = {
        "theme": pc.choose(["Light", "Light", "Dark"]),
        "accent": pc.choose_word("accents"),
        "computer": f"{pc.user.last.lower()}-laptop",
        "wifi": True,
        "bluetooth": True,
        "network": office,
        "zone": pc.choose_word("zones"),
        "sleep": pc.choose_word("sleep_times"),
        "weekStart": pc.choose(["Monday", "Sunday"]),
        **{name: rng.random() < 0.5 for name in _SWITCHES},
        **{name: rng.randrange(20, 100, 5) for name in ("brightness", "volume", "alertVolume")},
    }
    for maker, kind in pc.shuffle(product(pc.sample(pc.companies, 2), ("Headphones", "Keyboard", "Speaker"))):
        pc.add("devices", {"name": f"{maker} {kind}", "kind": kind, "connected": kind == "Keyboard"})
    for name in sorted(f"{pc.choose(pc.companies)} {kind}" for kind in pc.sample(words["programs"], 7)):
        pc.add("programs", {"name": name, **{permission: rng.random() < 0.5 for permission in _PERMISSIONS}})


def _add_network(pc: Computer, name: str, saved: bool) -> str:
    return pc.add("networks", {"name": name, "password": choose_password(pc), "saved": saved})


def choose_password(pc: Computer) -> str:
    """A password without the letters and digits that look alike on a screen."""
    return "-".join("".join(pc.sample("acdefhkmnprtwxy34679", 4)) for _ in range(2))


def expect_network(key: str) -> list[Change]:
    return [Edit("settings", "system", {"network": key}), Edit("networks", key, {"saved": True})]


def open_page(title: str) -> Click:
    return click(title, ".settings .sidebar")


def join(pc: Computer, key: str, password: str = "") -> list[Gesture]:
    return [click("Connect", locate(key)), Type(f"{password or pc.get_text('networks', key, 'password')}\n")]
