"""Fill all six applications, whichever of them a task needs."""

from truegym.envs.gui.families.desk import Desk
from truegym.envs.gui.families.kits import board, files, mail, settings, sheets, shop


def furnish(desk: Desk) -> None:
    for kit in (mail, files, shop, sheets, board, settings):  # the inventory sheet lists the shop's products
        kit.furnish(desk)
