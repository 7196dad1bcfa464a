"""The field under the base: two dipoles, a steel ball, the Earth and drift.

Lengths are in mm and fields in µT. z is up, the board is at z = 0, and angles are clockwise.
"""

import math
from dataclasses import dataclass
from random import Random

from hw_sim.faults import Faults
from hw_sim.rotor import Rotor

Vector = tuple[float, float, float]

N42_REMANENCE_UT = 1.3e6
BALL_RADIUS_MM = 5.0
BALL_REMANENT_MOMENT = 2.0e4
GUESSED_FRICTION_UNM = (15.0, 70.0)
PHONE_LANDS_S = 0.3
UNM_PER_UNIT = 1e-8  # from a moment times a field, in the units used here


def disc_moment(diameter_mm: float, thickness_mm: float) -> float:
    """µ0·m/4π of an N42 disc, in µT·mm³."""
    return N42_REMANENCE_UT * diameter_mm**2 * thickness_mm / 16


def dipole_field(moment: Vector, place: Vector, at: Vector) -> Vector:
    x, y, z = at[0] - place[0], at[1] - place[1], at[2] - place[2]
    squared = x * x + y * y + z * z
    along = 3 * (moment[0] * x + moment[1] * y + moment[2] * z) / squared
    cubed = squared**1.5
    return (
        (along * x - moment[0]) / cubed,
        (along * y - moment[1]) / cubed,
        (along * z - moment[2]) / cubed,
    )


@dataclass(frozen=True)
class Mounting:
    """The carpet's magnet lies flat on its arm. The lamp's stands on edge near the axis."""

    carpet_disc_mm: tuple[float, float] = (3.0, 1.5)
    carpet_out_mm: float = 20.0
    carpet_up_mm: float = 14.0
    lift_deg: float = 8.0
    wobble_deg: float = 0.6
    wobble_hertz: float = 11.0
    hub_play_mm: float = 0.1
    ball_out_mm: float = 45.0
    lamp_disc_mm: tuple[float, float] = (5.0, 2.0)
    lamp_out_mm: float = 0.3
    lamp_up_mm: float = 42.0
    sensor_mm: Vector = (2.0, 1.0, -6.0)
    yaw_deg: float = 20.0
    tilt_deg: float = 3.0
    gains: Vector = (1.0, 1.02, 0.97)
    earth_ut: Vector = (18.0, 6.0, -44.0)
    drift_ut_s: float = 0.01
    friction_unm: float = 35.0

    def carpet_dipole(self, turns: float, tilt_rad: float) -> tuple[Vector, Vector]:
        """The moment and its place. Lift tilts the arm about the hub."""
        east, north = math.sin(math.tau * turns), math.cos(math.tau * turns)
        sine, cosine = math.sin(tilt_rad), math.cos(tilt_rad)
        moment, out = disc_moment(*self.carpet_disc_mm), self.carpet_out_mm * cosine
        # The loose hub rolls round its peg out of step with the arm, so no two stops are alike.
        roll = 0.37 * math.tau * turns
        return (-moment * sine * east, -moment * sine * north, moment * cosine), (
            out * east + self.hub_play_mm * math.sin(roll),
            out * north + self.hub_play_mm * math.cos(roll),
            self.carpet_up_mm + self.carpet_out_mm * sine,
        )

    def lamp_dipole(self, turns: float) -> tuple[Vector, Vector]:
        east, north = math.sin(math.tau * turns), math.cos(math.tau * turns)
        moment, out = disc_moment(*self.lamp_disc_mm), self.lamp_out_mm
        return (moment * east, moment * north, 0.0), (out * north, -out * east, self.lamp_up_mm)

    def pulls_unm(self) -> tuple[float, float]:
        """The greatest torque between the magnets, and that of the Earth on the lamp's."""
        moment, place = self.carpet_dipole(0.0, 0.0)
        mutual = moment[2] * dipole_field(*self.lamp_dipole(0.0), place)[2]
        earth = disc_moment(*self.lamp_disc_mm) * math.hypot(*self.earth_ut[:2])
        return mutual * UNM_PER_UNIT, earth * UNM_PER_UNIT


def random_mounting(rng: Random) -> Mounting:
    off_axis, bearing, dip = rng.uniform(0, 4), rng.uniform(0, math.tau), rng.uniform(0.6, 1.3)
    return Mounting(
        carpet_out_mm=rng.uniform(17, 24),
        carpet_up_mm=rng.uniform(12, 20),
        lift_deg=rng.uniform(4, 10),
        wobble_deg=rng.uniform(0.2, 1.0),
        wobble_hertz=rng.uniform(6, 16),
        hub_play_mm=rng.uniform(0.03, 0.15),
        ball_out_mm=rng.uniform(35, 60),
        lamp_out_mm=rng.uniform(0, 1),
        lamp_up_mm=rng.uniform(35, 70),
        sensor_mm=(off_axis * math.cos(bearing), off_axis * math.sin(bearing), -rng.uniform(5, 8)),
        yaw_deg=rng.uniform(0, 360),
        tilt_deg=rng.uniform(-8, 8),
        gains=(rng.uniform(0.95, 1.05), rng.uniform(0.95, 1.05), rng.uniform(0.9, 1.1)),
        earth_ut=(0.0, 50 * math.cos(dip), -50 * math.sin(dip)),
        drift_ut_s=rng.uniform(0, 0.03),
        friction_unm=rng.uniform(*GUESSED_FRICTION_UNM),
    )


class FieldAtSensor:
    """The field in the sensor's own axes. Making one also lets the magnets pull on the rotors."""

    def __init__(
        self, carpet: Rotor, lamp: Rotor, mounting: Mounting, faults: Faults, rng: Random
    ) -> None:
        self.mounting = mounting
        self._carpet, self._lamp, self._faults, self._rng = carpet, lamp, faults, rng
        self.phone_ut = [rng.choice((-1, 1)) * rng.uniform(3, 60) for _ in range(3)]
        self._last: tuple[object, Vector] = (None, (0.0, 0.0, 0.0))
        mutual, earth = (torque / mounting.friction_unm for torque in mounting.pulls_unm())

        def on_carpet(turns: float) -> float:
            return -carpet.body.dry * mutual * math.sin(math.tau * (turns - lamp.turns))

        def on_lamp(turns: float) -> float:
            apart = math.sin(math.tau * (turns - carpet.turns))
            return -lamp.body.dry * (mutual * apart + earth * math.sin(math.tau * turns))

        carpet.pull, lamp.pull = on_carpet, on_lamp

    def sample(self, time_s: float, axis_skew_s: float) -> Vector:
        """The axes are converted one after another, z last, at `time_s`."""
        late, early = self._magnets_at(time_s), self._magnets_at(time_s - 2 * axis_skew_s)
        drift = self.mounting.drift_ut_s * 100
        field = [
            early[0] + drift * math.sin(time_s / 100),
            (early[1] + late[1]) / 2 + drift * math.sin(time_s / 130 + 2),
            late[2] + drift * math.sin(time_s / 80 + 4),
        ]
        if self._faults.planned:
            field = self._suffer(field)
        return field[0], field[1], field[2]

    def _suffer(self, field: list[float]) -> list[float]:
        strength = min((self._faults.elapsed_s("phone") or 0.0) / PHONE_LANDS_S, 1.0)
        if self._faults.active("saturation"):
            strength = 6000 / max(map(abs, self.phone_ut))
        if self._faults.take("wild_sample") is not None:
            strength = self._rng.uniform(2, 8)
        return [axis + strength * phone for axis, phone in zip(field, self.phone_ut, strict=True)]

    def _magnets_at(self, time_s: float) -> Vector:
        mounting, lift = self.mounting, self._carpet.lift
        wobble = mounting.wobble_deg * math.sin(math.tau * mounting.wobble_hertz * time_s)
        pose = (
            self._carpet.turns_at(time_s),
            math.radians(lift * (mounting.lift_deg + wobble)),
            self._lamp.turns_at(time_s),
        )
        if self._last[0] != (pose, id(mounting)):
            self._last = (pose, id(mounting)), self.in_sensor_axes(self.board_field(*pose))
        return self._last[1]

    def board_field(self, carpet_turns: float, tilt_rad: float, lamp_turns: float) -> Vector:
        mounting, sensor = self.mounting, self.mounting.sensor_mm
        moment, place = mounting.carpet_dipole(carpet_turns, tilt_rad)
        a = dipole_field(moment, place, sensor)
        b = dipole_field(*mounting.lamp_dipole(lamp_turns), sensor)
        # The ball rides opposite the magnet, magnetised by the Earth and a little on its own.
        scale, earth = -mounting.ball_out_mm / mounting.carpet_out_mm, mounting.earth_ut
        own, volume = BALL_REMANENT_MOMENT / mounting.carpet_out_mm, BALL_RADIUS_MM**3
        ball = (
            volume * earth[0] + own * place[0],
            volume * earth[1] + own * place[1],
            volume * earth[2],
        )
        c = dipole_field(ball, (scale * place[0], scale * place[1], mounting.carpet_up_mm), sensor)
        return (
            a[0] + b[0] + c[0] + earth[0],
            a[1] + b[1] + c[1] + earth[1],
            a[2] + b[2] + c[2] + earth[2],
        )

    def in_sensor_axes(self, field: Vector) -> Vector:
        yaw, tilt = math.radians(self.mounting.yaw_deg), math.radians(self.mounting.tilt_deg)
        x = field[0] * math.cos(yaw) + field[1] * math.sin(yaw)
        level = field[1] * math.cos(yaw) - field[0] * math.sin(yaw)
        y = level * math.cos(tilt) + field[2] * math.sin(tilt)
        z = field[2] * math.cos(tilt) - level * math.sin(tilt)
        gains = self.mounting.gains
        return x * gains[0], y * gains[1], z * gains[2]
