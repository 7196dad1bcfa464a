"""A family at the virtual table, for tests that read as scenes of play."""

from functools import cache
from random import Random

from companion.appliance.loop import Loop
from companion.files.calibration import Calibration
from companion.files.settings import Settings
from companion.flows.home import home
from companion.play.conductor import HOLD_S, MASH_QUIET_S, Conductor
from companion.play.inputs import Press, Tap, Touch
from companion.play.match import Match
from companion.play.table import Table
from companion.screen.screen import Screen
from companion.simulation.virtual_table import VirtualTable
from companion.storage.saved import SavedGame
from companion.storage.store import Store
from companion.wording import Wording
from firmware_bridge.live.wiring import Wiring
from game.carpet.layout import STAND_IN
from hw_sim import hands
from hw_sim.body import Body
from hw_sim.rig import Rig, usual_wirings
from hw_sim.rotor import Rotor

# Without imbalance or wandering friction, one flick always goes as far, so a test can aim.
STEADY = {
    "carpet": Body(dry=3, imbalance=0, wander=0, lift_rev_s=1.2, skid=2),
    "genie": Body(dry=4, imbalance=0, wander=0),
}
FLICK_TURNS = 3.0
FLICK_S = 0.058  # between two of the rotor's steps, so that rounding cannot add one
NO_SENSORS = {"carpet": Wiring("none"), "genie": Wiring("none")}


def steady_table(sensor, layout=STAND_IN):
    wirings = usual_wirings(sensor) if sensor else NO_SENSORS
    return VirtualTable(Rig(wirings, 1, STEADY), 1, layout)


@cache
def taught(sensor):
    return steady_table(sensor).taught()


@cache
def travel_deg(spinner):
    rotor = Rotor(STEADY[spinner], Random(0))
    start = rotor.turns
    hands.flick_for(rotor, 0.1, FLICK_TURNS, FLICK_S)
    return (rotor.turns_at(20) - start) * 360


class Glass:
    """A display that keeps its last frame and is touched by the test."""

    def __init__(self, size):
        self.size, self.frame, self.frames, self.inputs = size, None, 0, []

    def show(self, frame):
        self.frame, self.frames = frame, self.frames + 1

    def poll(self):
        inputs, self.inputs = self.inputs, []
        return inputs


class Family:
    def __init__(self, folder=None, sensor="as5600", virtual=None, size=None, flow=home, **table):
        self.folder, self.sensor = folder, sensor
        self.virtual = virtual or steady_table(sensor)
        self.rig, self.said, self.sounds = self.virtual.rig, [], []
        table.setdefault("aligned", True)
        if "calibration" not in table:
            table["calibration"] = taught(sensor) if sensor else Calibration()
        settings = table.pop("settings", Settings())
        store = Store(folder)
        self.table = Table(settings, self.virtual.station, store, Wording(), rng=Random(1), **table)
        self.table.load_preferences()
        self.conductor = Conductor(self.table, flow(self.table), self)
        self.glass = Glass(size) if size else None
        screen = Screen(self.glass, self.rig.clock) if size else None
        self.loop = Loop(self.conductor, [], screen)
        self.wait(0.05)

    def announce(self, text, sound=None):
        self.said.append(text)
        self.sounds.append(sound)

    def restarted(self):
        """The plug is pulled and put back."""
        self.table.store.close()
        return Family(self.folder, self.sensor)

    @property
    def page(self):
        return self.conductor.page

    @property
    def values(self):
        return [option.value for option in self.page.options]

    @property
    def state(self):
        return self.table.match.state

    @property
    def moves(self):
        return self.table.match.saved.moves

    def wait(self, seconds):
        deadline_s = self.rig.clock.now() + seconds
        while self.rig.clock.now() < deadline_s:
            self.loop.step()

    def settle(self):
        for _ in range(2000):
            self.wait(0.1)
            station = self.table.station
            if self.rig.at_rest() and not any(map(station.activity, station.probes)):
                return self.wait(0.1)
        raise AssertionError("the table never came to rest")

    def press(self, *buttons):
        for button in buttons:
            self.conductor.handle(Press(button))
            self.conductor.handle(Press(button, down=False))
            self.wait(MASH_QUIET_S + 0.03 if button in ("ok", "back") else 0.01)

    def choose(self, *values):
        """By the four buttons."""
        for value in values:
            assert value in self.values, f"{self.page.name} offers {self.values}, not {value}"
            while self.values[self.conductor.focus] != value:
                self.press("right")
            self.press("ok")

    def touch(self, action, seconds=0.03):
        screen = self.loop.screen
        x, y = next(box.centre for box, does in screen.spots if does == action)
        place = x / screen.canvas.box.width, y / screen.canvas.box.height
        self.glass.inputs.append(Touch(*place))
        self.wait(seconds)
        self.glass.inputs.append(Touch(*place, down=False))
        self.wait(MASH_QUIET_S + 0.03)

    def tap(self, *values):
        """By touch alone, paging on until the option is in view."""
        for value in values:
            wanted = Tap(self.values.index(value))
            while wanted not in (actions := [action for _, action in self.loop.screen.spots]):
                self.touch(
                    [each for each in actions if isinstance(each, Tap) and not each.chooses][-1]
                )
            self.touch(wanted)

    def menu(self, *values):
        self.conductor.handle(Press("back"))
        self.wait(HOLD_S + 0.1)
        self.conductor.handle(Press("back", down=False))
        assert self.page.name == "menu"
        self.choose(*values)

    def flick(self, spinner, turns=FLICK_TURNS):
        hands.flick_for(self.rig.rotors[spinner], self.rig.clock.now(), turns, FLICK_S)

    def spin(self, spinner, turns=FLICK_TURNS):
        self.flick(spinner, turns)
        self.settle()

    def aim(self, spinner, angle_deg):
        """Moves the handle to where the usual flick will end on this angle."""
        self.virtual.point(spinner, angle_deg - travel_deg(spinner))
        self.settle()

    def spin_to(self, spinner, angle_deg):
        self.aim(spinner, angle_deg)
        self.spin(spinner)

    def lamp(self, *spaces):
        for space in spaces:
            arcs = self.virtual.layout.dial.arcs()
            self.spin_to(
                "genie", next(begin + width / 2 for each, begin, width in arcs if each == space)
            )

    def sit_down(self, *moves, hands=((1, 2, 3, 4), (4, 5, 5, 8)), players=None, **header):
        """Carries on with a saved game that has come this far."""
        players = players or ["Ann", "Bo", "Cy", "Di"][: len(hands)]
        header = {"format": 1, "game": "carpet", "hands": hands, **header}
        header |= {"players": players, "emblems": list(range(len(players)))}
        saved = SavedGame("a game", header, 7, "2026-01-01T12:00:00", list(moves))
        self.table.match = Match(saved, self.table.save)
        self.table.match.save()
        self.conductor = self.loop.conductor = Conductor(self.table, home(self.table), self)
        self.choose("continue")
        return self


BOTH_ABOARD = [{"lamp": "carpet"}, {"seat": "left"}, {"lamp": "carpet"}, {"seat": "right"}]
READY_TO_FLY = [*BOTH_ABOARD, {"lamp": "carpet"}]
