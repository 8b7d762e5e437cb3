"""Settings: the system's preferences, networks, devices and programs."""

from truegym.envs.gui.families.desk import Desk, words
from truegym.envs.gui.families.family import item, press
from truegym.envs.gui.families.goal import Change, Edit, Wanted
from truegym.envs.gui.families.steps import Click, Step, Type

_PAGES = ["Wi-Fi", "Bluetooth", "Notifications", "Appearance", "Display", "Sound", "Privacy", "About"]
_SWITCHES = ["quiet", "lockScreen", "nightLight", "batterySaver", "mono", "clock24", "updates"]
_PERMISSIONS = ["notifications", "camera", "microphone", "location"]


def furnish(desk: Desk) -> None:
    rng = desk.rng
    desk.scene |= {
        "settingsPage": desk.one(_PAGES),
        "zones": words()["zones"],
        "sleepTimes": words()["sleep_times"],
    }
    home = desk.add(
        "networks", {"name": f"{desk.companies[0]} Office", "password": password(desk), "saved": True}
    )
    nearby = [f"{company} {kind}" for company in desk.companies[1:3] for kind in ("Guest", "Staff")]
    for name in desk.shuffled([*nearby, f"{desk.strangers[0].last} Home"]):
        desk.add("networks", {"name": name, "password": password(desk), "saved": False})
    desk.tables["settings"]["system"] = {
        "theme": desk.one(["Light", "Light", "Dark"]),
        "accent": desk.word("accents"),
        "computer": f"{desk.user.last.lower()}-laptop",
        "wifi": True,
        "bluetooth": True,
        "network": home,
        "zone": desk.word("zones"),
        "sleep": desk.word("sleep_times"),
        "weekStart": desk.one(["Monday", "Sunday"]),
        **{name: rng.random() < 0.5 for name in _SWITCHES},
        **{name: rng.randrange(20, 100, 5) for name in ("brightness", "volume", "alertVolume")},
    }
    makers = desk.some(desk.companies, 2)
    for maker, kind in desk.shuffled(
        (maker, kind) for maker in makers for kind in ("Headphones", "Keyboard", "Speaker")
    ):
        desk.add("devices", {"name": f"{maker} {kind}", "kind": kind, "connected": kind == "Keyboard"})
    for name in sorted(f"{desk.one(desk.companies)} {kind}" for kind in desk.some(words()["programs"], 7)):
        desk.add("programs", {"name": name, **{right: rng.random() < 0.5 for right in _PERMISSIONS}})


def password(desk: Desk) -> str:
    """Without the letters and digits that look alike on a screen."""
    return "-".join("".join(desk.some("acdefhkmnprtwxy34679", 4)) for _ in range(2))


def system(**fields: Wanted) -> Edit:
    return Edit("settings", "system", fields)


def joined(network: str) -> list[Change]:
    return [system(network=network), Edit("networks", network, {"saved": True})]


def page(title: str) -> Click:
    return press(title, ".settings .sidebar")


def join(desk: Desk, network: str, typed: str = "") -> list[Step]:
    return [press("Connect", item(network)), Type(f"{typed or desk.text('networks', network, 'password')}\n")]
