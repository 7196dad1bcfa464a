"""Teaching the sensors: practice spins, and pointing a spinner at a line."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.art.symbols import icon, spin_me, tally
from companion.files.calibration import Calibration, Taught
from companion.flows.common import inform, show_fault
from companion.play.page import SPINNER_ICONS, Flow, News, Page, Signal
from companion.play.table import Table
from firmware_bridge.errors import PracticeError
from firmware_bridge.live.probe import Report
from firmware_bridge.practice import PRACTICE_SPINS, Profile, check_distinct, learn
from firmware_bridge.spin import Sample, Spin, Spinner

OPENING_REST_S = 1.5
CLOSING_REST_S = 0.4
STEADY_WITHIN_S = 2.5
UNSEEN_AFTER_S = 25.0
LEAST_PRACTICE_TURNS = 2.0


def _after(table: Table, seconds: float) -> Callable[[], bool]:
    deadline_s = table.station.clock.now() + seconds
    return lambda: table.station.clock.now() >= deadline_s


def sensor_works(table: Table, spinner: Spinner) -> Flow[bool]:
    if fault := table.station.fault(spinner):
        yield from show_fault(table, fault)
    return not fault


def practise(table: Table, spinners: Sequence[Spinner]) -> Flow[Calibration | None]:
    """The table's calibration with these spinners learned anew. It is not yet in use."""
    draft, recordings, spinner = table.calibration, {}, spinners[0]
    table.station.use({})
    try:
        for spinner in spinners:
            if not (samples := (yield from _record(table, spinner))):
                return None
            recordings[spinner], sensor = samples, table.station.wirings[spinner].sensor
            profile = learn(table.station.probes[spinner].source, samples)
            if sensor != "none":
                taught = table.taught.get(spinner, Taught(sensor))
                draft = draft.with_spinner(spinner, replace(taught, profile=profile))
        check_distinct({name: draft.spinners[name].profile for name in spinners}, recordings)
    except PracticeError as error:
        remedy = table.say(f"practice.{error.code}", spinner=table.say(f"spinner.{spinner}"))
        yield from inform(table, "refused", table.say("practice.refused"), remedy, icon("magnet"))
        return None
    finally:
        table.use(table.calibration)
    return draft


def _record(table: Table, spinner: Spinner) -> Flow[list[Sample] | None]:
    if not (yield from sensor_works(table, spinner)):
        return None
    say, referee = table.say, table.station.referees[spinner]
    referee.least_turns, referee.strictness = 1.0, "lenient"
    with table.station.tapped(spinner) as samples:
        resting = Page("hands_off", say("practice.rest"), picture=icon("hand"))
        if (yield replace(resting, until=_after(table, OPENING_REST_S))) is Signal.BACK:
            return None
        done, news = 0, None
        while done < PRACTICE_SPINS:
            title = say(f"practice.{spinner}", n=PRACTICE_SPINS - done)
            picture = tally(SPINNER_ICONS[spinner], done, PRACTICE_SPINS)
            page = Page("practice", title, picture=picture, news=news, spinner=spinner, wide=True)
            reply = yield replace(page, until=_faulty_or_late(table, spinner))
            if reply is Signal.DUE and not table.station.fault(spinner):
                news = News(say("practice.unseen"), icon("magnet"))
                continue
            if not isinstance(reply, Report):
                yield from sensor_works(table, spinner)
                return None
            good = _is_practice(reply.spin, spinner)
            done += good
            news = News(say("practice.good" if good else "practice.harder"), sound="chime")
        thinking = Page("thinking", say("practice.thinking"), picture=icon("genie"))
        yield replace(thinking, until=_after(table, CLOSING_REST_S), can_go_back=False)
    return list(samples)


def _faulty_or_late(table: Table, spinner: Spinner) -> Callable[[], bool]:
    late = _after(table, UNSEEN_AFTER_S)
    return lambda: late() or table.station.fault(spinner) is not None


def _is_practice(spin: Spin, spinner: Spinner) -> bool:
    plausible = spin.reason == "untaught" or (spin.verdict == "fair" and spin.spinner == spinner)
    return plausible and spin.turns >= LEAST_PRACTICE_TURNS


def spin_once(table: Table, spinner: Spinner, name: str = "wake") -> Flow[Spin | None]:
    """One readable spin. It shows an encoder its index, and a field sensor its centre."""
    if not (yield from sensor_works(table, spinner)):
        return None
    referee, news = table.station.referees[spinner], None
    referee.least_turns, referee.strictness = 1.0, "count_only"
    while True:
        title = table.say(f"{name}.{spinner}")
        reply = yield Page(
            name, title, picture=spin_me(SPINNER_ICONS[spinner]), spinner=spinner, news=news
        )
        if not isinstance(reply, Report):
            return None
        if reply.spin.verdict == "fair" and reply.spin.spinner == spinner:
            return reply.spin
        unseen = reply.spin.verdict == "unreadable"
        news = News(table.say("wake.unseen" if unseen else "practice.harder"), sound="again")


def steady_deg(table: Table, spinner: Spinner, profile: Profile) -> Flow[float | None]:
    """Where the spinner has been pointed, once it stands still. None if that cannot be read."""
    if table.station.pointing_deg(spinner) is None:
        late = _after(table, STEADY_WITHIN_S)
        yield Page(
            "steady",
            table.say("practice.rest"),
            picture=icon("hand"),
            until=lambda: late() or table.station.pointing_deg(spinner) is not None,
        )
    sensor_deg = table.station.pointing_deg(spinner)
    return None if sensor_deg is None else profile.straight_deg(sensor_deg)


def quality(table: Table, calibration: Calibration) -> str:
    """How well each spinner was learned, in a sentence each."""
    sentences = []
    for spinner, taught in calibration.spinners.items():
        profile, name = taught.profile, table.say(f"spinner.{spinner}")
        sentences.append(table.say("quality.spins", spinner=name, n=profile.spins))
        if loop := profile.loop:
            ratio = round(loop.radius_ut / max(loop.noise_ut, 0.01))
            sentences.append(table.say("quality.signal", signal=round(loop.radius_ut), ratio=ratio))
        if profile.linearity:
            worst_deg = max(abs(profile.straight_deg(angle) - angle) for angle in range(0, 360, 10))
            sentences.append(table.say("quality.mounting", degrees=f"{worst_deg:.1f}"))
        if profile.coast and profile.coast.rocks:
            sentences.append(table.say("quality.rocks"))
    return " ".join(sentences)
