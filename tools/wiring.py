"""Draws the wiring picture from the default settings, so that the two cannot disagree."""

from companion.art.palette import GOLD, GREEN, INK, MIST, NIGHT, ORANGE, PANEL, ROSE, SAND, SKY
from companion.files.settings import PANEL_PINS, Gpio

# The Pi's 40-pin header, from pin 1. A number is a GPIO.
HEADER: tuple[int | str, ...] = (
    "3V3", "5V", 2, "5V", 3, "GND", 4, 14, "GND", 15,
    17, 18, 27, "GND", 22, 23, "3V3", 24, 10, "GND",
    9, 25, 11, 8, "GND", 7, 0, 1, 5, "GND",
    6, 12, 13, "GND", 19, 16, 26, 20, "GND", 21,
)  # fmt: skip
SENSOR_WIRES = {
    1: ("3V3, red", ROSE),
    3: ("SDA, blue", SKY),
    5: ("SCL, yellow", GOLD),
    9: ("GND, black", MIST),
}
BUTTONS_GROUND = 39
ROW, TOP, MIDDLE = 24, 64, 380


def wires() -> dict[int, tuple[str, str]]:
    """What goes to each header pin, and in which colour it is drawn."""
    sensor = {pin: (f"Sensor {name}", colour) for pin, (name, colour) in SENSOR_WIRES.items()}
    buttons = {
        HEADER.index(gpio) + 1: (f"{name.upper()} button", GREEN)
        for name, gpio in Gpio().button_pins.items()
    }
    return {**sensor, **buttons, BUTTONS_GROUND: ("Other leg of every button", MIST)}


def _text(x: float, y: float, words: str, colour: str, anchor: str, size: int = 13) -> str:
    style = f'fill="{colour}" text-anchor="{anchor}" font-size="{size}"'
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def _pin(number: int, role: int | str) -> list[str]:
    side, y = (-1 if number % 2 else 1), TOP + (number - 1) // 2 * ROW
    x, anchor = MIDDLE + 13 * side, "end" if side < 0 else "start"
    name = f"GPIO {role}" if isinstance(role, int) else role
    use, colour = wires().get(number, ("", PANEL))
    parts = []
    if use:
        parts.append(f'<path d="M{x} {y}h{130 * side}" stroke="{colour}" stroke-width="4"/>')
        parts.append(_text(x + 138 * side, y + 5, use, colour, anchor, 15))
        parts.append(_text(x + 22 * side, y - 5, name, SAND, anchor, 11))
    elif role in PANEL_PINS:
        colour = ORANGE
        parts.append(
            _text(x + 22 * side, y + 4, f"{name}: {PANEL_PINS[int(role)]}", ORANGE, anchor)
        )
    parts.append(f'<circle cx="{x}" cy="{y}" r="10" fill="{colour}"/>')
    return [*parts, _text(x, y + 4, str(number), SAND if colour == PANEL else INK, "middle", 11)]


def wiring_svg() -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * MIDDLE}" height="580" '
            'font-family="sans-serif">',
            f'<rect width="100%" height="100%" rx="12" fill="{NIGHT}"/>',
            _text(
                MIDDLE, 30, "The Pi's header, with pin 1 nearest the SD card", SAND, "middle", 17
            ),
            *(part for number, role in enumerate(HEADER, start=1) for part in _pin(number, role)),
            _text(MIDDLE, 562, "Orange pins are used only by an SPI panel.", ORANGE, "middle"),
            "</svg>\n",
        ]
    )
