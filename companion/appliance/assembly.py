"""Opens the parts of a running companion. Each is closed again by the ExitStack it is given."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from companion.appliance.loop import Controls
from companion.errors import CompanionError
from companion.files import settings as files
from companion.files.places import Places
from companion.play.inputs import Press
from companion.play.table import Table
from companion.storage.store import Store
from companion.wording import Wording
from firmware_bridge.drivers.buttons import Buttons
from firmware_bridge.live.wiring import Ports

if TYPE_CHECKING:
    from companion.screen.screen import Display
    from companion.sound.speaker import Speaker


def open_wording(settings: files.Settings, places: Places) -> Wording:
    catalogue = settings.sound.catalogue
    return Wording(places.config.parent / Path(catalogue).expanduser() if catalogue else None)


def open_store_alone(stack: ExitStack, data: Path | None) -> Store:
    """For a command that plays: two at once would fight over the hardware and the latest game."""
    store = stack.enter_context(closing(Store(data)))
    if store.database.shared:
        raise CompanionError(
            f"Another companion is running, and holds the hardware and the games in {data}. "
            "Stop it first (sudo systemctl stop magic-carpet), or pass another --data-dir"
        )
    return store


def open_display(stack: ExitStack, settings: files.Screen) -> "Display":
    from companion.screen.framebuffer import Framebuffer
    from companion.screen.window import Window

    panel = settings.output == "framebuffer"
    display: Display = Framebuffer(settings) if panel else Window((settings.width, settings.height))
    stack.callback(display.close)
    return display


def open_speaker(
    stack: ExitStack, table: Table, places: Places, tell: Callable[[str], None] | None = None
) -> "Speaker":
    """`tell` hears of a missing device or voice, in place of the screen."""
    from companion.sound.speaker import Speaker
    from companion.sound.voices import open_voice

    speaker = Speaker(
        partial(open_voice, table.settings.sound, places),
        lambda: table.preferences.loudness,
        lambda trouble: (tell or table.notices.append)(table.say(f"trouble.{trouble}")),
    )
    return stack.enter_context(closing(speaker))


def open_buttons(ports: Ports, settings: files.Gpio) -> Controls:
    """Raises HardwareError."""
    buttons = Buttons(ports.pin_factory(), settings.button_pins)
    return lambda: [Press(name, down) for name, down in buttons.changes()]
