"""The first moments: a picture at once, and then any fault that a grown-up should know of."""

from collections.abc import Sequence

from companion.art.scenery import title_picture
from companion.flows.common import show_fault
from companion.play.page import Flow, Page
from companion.play.table import Table
from firmware_bridge.errors import HardwareError
from firmware_bridge.live.probe import DEAD_AFTER_S

WAKING_S = DEAD_AFTER_S + 0.2


def boot(table: Table, faults: Sequence[HardwareError], then: Flow[None]) -> Flow[None]:
    station = table.station
    awake_s = station.clock.now() + WAKING_S
    yield Page(
        "waking",
        table.say("home.title"),
        speech="",
        picture=title_picture(),
        until=lambda: station.clock.now() >= awake_s,
        can_go_back=False,
    )
    wired = [spinner for spinner, wiring in station.wirings.items() if wiring.sensor != "none"]
    found = [*faults, *filter(None, map(station.fault, wired))]
    for fault in {str(fault): fault for fault in found}.values():
        yield from show_fault(table, fault)
    yield from then
