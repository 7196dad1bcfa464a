"""Makes every picture in the docs, from games that play themselves."""

import math
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame

from companion.appliance import assembly
from companion.appliance.event_loop import PERIOD_S, EventLoop
from companion.art.checkup import cross_to_touch
from companion.art.players import EMBLEMS
from companion.commands import Choose, Sender
from companion.dialogue.conductor import HOLD_S
from companion.dialogue.helping import help_page, tips_for
from companion.dialogue.inputs import Press, Tap
from companion.dialogue.page import Page
from companion.dialogue.view import Whirl
from companion.files.places import Places
from companion.files.settings import Settings
from companion.flows import speaker_check, statistics
from companion.flows.checkup import check_up
from companion.flows.touch_calibration import CROSSES
from companion.play.choices import Choices
from companion.play.companion import Companion
from companion.screen.snapshot import Camera
from companion.simulation.demo import Demo, virtual_companion
from companion.simulation.virtual_table import VirtualTable
from companion.simulation.window import TableWindow
from companion.storage.store import Store
from companion.teaching.spinners import Spinners
from companion.wording import Wording, say
from firmware_bridge.spin import LAMP
from hw_sim.rig import usual_wirings
from tools.guide_screens import guide_screens
from tools.kit_pictures import kit_pictures
from tools.phone_picture import draw_phones
from tools.pi_pictures import pi_pictures
from tools.referee_picture import referee_svg
from tools.render import save_all
from tools.wiring import wiring_svg

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "docs/pictures"
NAMES = ("Amélie", "Bo", "Zoë", "Sam")
GAP = 8

Shot = tuple[Page, Whirl | None]


def _demo(game: str, seed: int, players: int, **habits: object) -> Demo:
    virtual = VirtualTable.wired(usual_wirings("as5600"), seed)
    companion = virtual_companion(virtual, Store(None), Wording(), Settings(), seed)
    names = {f"players.{emblem}.name": name for emblem, name in zip(EMBLEMS, NAMES, strict=True)}
    Sender(companion.choices, trusted=True).give(Choose({**names, "lock": []}))
    return Demo(companion, virtual, game, seed, players=players, **habits)


def _until(demo: Demo, wanted: Callable[[Page], object] | str) -> Page:
    return next(
        page
        for page in demo.pages()
        if (page.name == wanted if isinstance(wanted, str) else wanted(page))
    )


def _told(words: str, then: str = "spin") -> Callable[[Page], bool]:
    return lambda page: (
        page.name == then and page.news is not None and words in Wording()(page.news.text)
    )


def _sheet(name: str, size: tuple[int, int], columns: int, shots: Sequence[Shot]) -> None:
    camera, step = Camera(size), (size[0] + GAP, size[1] + GAP)
    rows = math.ceil(len(shots) / columns)
    sheet = pygame.Surface((columns * step[0] - GAP, rows * step[1] - GAP), pygame.SRCALPHA)
    for number, shot in enumerate(shots):
        sheet.blit(camera.shoot(*shot), (number % columns * step[0], number // columns * step[1]))
    pygame.image.save(sheet, PICTURES / f"{name}.png")


def _menu(demo: Demo) -> Page:
    controls, demo.loop.controls = demo.loop.controls, []
    demo.conductor.handle(Press("back"))
    demo.virtual.rig.clock.sleep(HOLD_S + 0.1)
    demo.conductor.tick()
    page = demo.conductor.page
    demo.conductor.handle(Press("back"))
    demo.conductor.handle(Press("back", down=False))
    demo.loop.controls = controls
    return page


def _magic_carpet() -> None:
    demo = _demo("carpet", 1, 3)
    deal = _until(demo, "deal")
    _until(demo, "spin")
    lesson = _until(demo, "lesson")
    tassels = _until(demo, lambda page: page.title == say("coach.tassels.title"))
    flying = _until(demo, lambda page: page.spinner == "carpet")
    sitting = demo.companion.sitting
    assert sitting
    call = sitting.call()
    assert call
    to_tap = next(call.by_hand(replace(sitting.page(), can_go_back=False, badge=""), False))
    assert isinstance(to_tap, Page)
    landed = _until(demo, _told("hop off"))
    with closing(TableWindow((800, 480), demo.virtual, Wording(), say("table.help"))) as window:
        window.poll()
        window.show(Camera(window.size).shoot(landed))
        pygame.image.save(window.surface, PICTURES / "table.png")
    menu, won = _menu(demo), _until(demo, "winner")
    wish = _until(_demo("carpet", 2, 4), "wish")
    helping = help_page(flying, tips_for(flying), 0)
    shots: list[Shot] = [(deal, None), (lesson, None), (tassels, None), (flying, Whirl(3.2, True))]
    shots += [(page, None) for page in (landed, helping, wish, to_tap, won)]
    _sheet("playing", (320, 240), 3, shots)
    _sheet(
        "menu",
        (480, 320),
        2,
        [(menu, None), (statistics.bias_page(demo.companion.store, LAMP), None)],
    )


def _gigantik() -> None:
    demo = _demo("gigantik", 2, 4)
    pages = _until(demo, _told("Iago")), _until(demo, _told("find a lamp"))
    _sheet("gigantik", (480, 320), 2, [(page, None) for page in pages])


def _checking() -> None:
    virtual = VirtualTable.wired(usual_wirings("lis3mdl"))
    settings, store = Settings(), Store(None)
    choices = Choices(settings, store, Wording())
    companion = Companion(Spinners(virtual.station, simulated=True), choices, store)
    with ExitStack() as stack, TemporaryDirectory() as folder:
        places = Places(Path(folder, "settings.toml"), Path(folder))
        companion.devices.data_folder = places.data
        speaker = assembly.open_speaker(stack, companion, places)
        assembly.open_display(stack, settings.screen, companion.devices, virtual.station.clock)
        buttons = assembly.open_buttons(
            stack, settings.gpio, companion.devices, virtual.rig, virtual.station.wake
        )
        loop = EventLoop(companion, check_up(companion, Sender(companion.choices)))
        loop.controls.append(buttons)
        conductor = loop.conductor

        def after(seconds: float, *inputs: Press | Tap) -> Page:
            for each in inputs:
                conductor.handle(each)
            for _ in range(round(seconds / PERIOD_S)):
                loop.step()
            return conductor.page

        while speaker.busy:
            time.sleep(PERIOD_S)
        topics = after(2)
        after(1, Tap(0))
        virtual.flick("carpet")
        pages = [topics, after(1.5)]
    cross = cross_to_touch(CROSSES, 2, say("crosses.next"), say("crosses.skip"))
    pages.append(Page("touch_cross", "", picture=cross, bare=True))
    pages.append(speaker_check.question("usb"))
    _sheet("checking", (320, 240), 2, [(page, None) for page in pages])


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    (PICTURES / "wiring.svg").write_text(wiring_svg(), "utf-8")
    (PICTURES / "referee.svg").write_text(referee_svg(), "utf-8")
    _magic_carpet()
    _gigantik()
    _checking()
    draw_phones(PICTURES / "phone.png")
    save_all(kit_pictures() | pi_pictures() | guide_screens(), PICTURES / "building")
