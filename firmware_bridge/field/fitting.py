"""Lays a loop over one motion. Each spin finds its own centre, size and shape.

Two things are known of a spin: it keeps its distance from the centre, and it slows smoothly. A
wrong centre or a wrong term shows as a ripple in one or both, so they are adjusted until the
ripples are gone. What was learned before counts as far as this arrangement of magnets repeats.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from firmware_bridge.field.loop import ORDERS, Loop, term_waves
from firmware_bridge.field.looseness import DRIFT_UT_S, LOOSENESS
from firmware_bridge.field.motion import Motion, circle_through
from firmware_bridge.field.stretch import FREE, Stretch
from firmware_bridge.numeric import harmonics, rms, running_mean
from firmware_bridge.referee.course import Course, bridge_gaps
from firmware_bridge.referee.flight import Flight, find_flight
from firmware_bridge.spin import Floats

ROUNDS, MOST_ROUNDS = 2, 6
SETTLED = 0.01  # radii
LONGEST_STEP = 0.3
TYPICAL_LIFT_OFF_REV_S = 1.5
DRAG_ENDS_S = (0.1, 0.2, 0.35)  # a flick has finished dragging the other spinner by one of these
HEIGHT_WAVES = (0.04, 0.04, 0.015, 0.015)
OUTLIER_SIGMAS = 2.5
STRAY_SPREADS_S = 0.25
MOST_STRAY = 0.3
FURTHEST_CREEP, LAMPS_FURTHEST_CREEP = 0.25, 1.0  # radii; a carpet's landing changes its loop

# The unknowns: complex shifts of the centre and complex terms, then the size and its lift.
CENTRE, SHIFTS = 0, 2 + len(DRAG_ENDS_S)
TERMS = slice(SHIFTS, SHIFTS + len(ORDERS))
COMPLEX = TERMS.stop
SIZE = 2 * COMPLEX


@dataclass(frozen=True)
class Rest:
    """Where a still spinner lies, and by how much it is `larger` and `higher` than its flight.

    `doubt_turns` is the standard error that the fit alone leaves.
    """

    turns: float
    larger: float
    higher: float
    doubt_turns: float


@dataclass(frozen=True)
class Fit:
    """`larger`, `higher` and `off` have a row for each of the motion's.

    The last is how it lay off the loop, and `roughness` is how far for the end of the spin.
    """

    motion: Motion
    loop: Loop
    course: Course
    unknowns: Floats
    covariance: Floats
    flying_size: float
    height_terms: Floats
    larger: Floats
    higher: Floats
    off: Floats
    roughness: float

    @property
    def centre(self) -> complex:
        return complex(_complex(self.unknowns)[CENTRE])

    @property
    def terms(self) -> Floats:
        return _complex(self.unknowns)[TERMS]

    @property
    def term_doubts(self) -> Floats:
        variances = np.diag(self.covariance)[: 2 * COMPLEX].reshape(-1, 2).mean(axis=1)
        return np.asarray(np.sqrt(variances[TERMS]))

    @property
    def size(self) -> float:
        return float(self.unknowns[SIZE])

    def resting_places(self, turns: Floats) -> Floats:
        """About the centre, for a loop of size 1."""
        circle, waves = term_waves(turns, 0 * turns, 0 * turns)
        return np.asarray(self.loop.rippling(circle)[0] + waves @ self.terms)

    def locate(self, field_ut: Floats) -> Rest:
        turns, larger, higher, effects = self._grounded(field_ut[None, :], 4, effects=True)
        effect = effects[0].imag / math.tau
        variance = effect @ self.covariance[: 2 * COMPLEX, : 2 * COMPLEX] @ effect
        return Rest(float(turns[0]), float(larger[0]), float(higher[0]), math.sqrt(variance))

    def _grounded(
        self, field_ut: Floats, rounds: int, effects: bool = False
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """Each field's angle, `larger`, `higher` and effects, for a spinner that has landed."""
        places, heights = self.loop.seen(field_ut)
        still, shifts = np.zeros(len(places)), np.eye(1, SHIFTS)
        turns = np.angle(places - self.centre) / math.tau
        for left in reversed(range(rounds)):
            turns, sizes, changes = _sight(
                self.loop, places, turns, still, still, shifts, self.unknowns, effects and not left
            )
        higher = (heights - _height_columns(turns) @ self.height_terms) / math.exp(self.flying_size)
        return turns, sizes - self.flying_size, higher, changes

    def crept_on(self, later: Motion) -> "Fit | None":
        """With what came after it, unless that went so far that it must be fitted again."""
        old, is_new = self.motion, later.times_s > self.motion.times_s[-1]
        times_s, field_ut = later.times_s[is_new], later.field_ut[is_new]
        smooth_ut = running_mean(np.vstack([old.field_ut[-5:], field_ut]), 5)
        crept = np.linalg.norm(smooth_ut - smooth_ut[2], axis=1).max() / self.loop.radius_ut
        if crept > (LAMPS_FURTHEST_CREEP if self.loop.magnets == "lamp" else FURTHEST_CREEP):
            return None
        if not len(times_s):
            return self
        turns, larger, higher, _ = self._grounded(field_ut, 3)
        moved = larger - self.larger[-1] + 1j * (higher - self.higher[-1])
        off = np.append(self.off, self.off[-1] + moved)
        motion = Motion(
            np.append(old.times_s, times_s), np.vstack([old.field_ut, field_ut]), old.noise_ut
        )
        return replace(
            self,
            motion=motion,
            course=_course(motion, self.loop, np.append(self.course.turns, turns), off),
            larger=np.append(self.larger, larger),
            higher=np.append(self.higher, higher),
            off=off,
        )


def fit_loop(motion: Motion, loop: Loop) -> Fit | None:
    """None if nothing went round."""
    times_s, (places, heights) = motion.times_s, loop.seen(motion.field_ut)
    noise = motion.noise_ut / loop.radius_ut

    # 1. A circle through the samples gives rough angles, and so the flick, the speeds and the stop.
    centre, radius = circle_through(places, motion.way)
    turns = np.angle(places - centre) / math.tau
    flight = find_flight(_course(motion, loop, turns))
    turns += np.round(np.interp(times_s, flight.times_s, flight.turns) - turns)
    if not (stretch := Stretch.of(motion, flight)):
        return None
    speeds = np.interp(times_s, flight.times_s, flight.speed) * flight.direction
    lift = 1 - (TYPICAL_LIFT_OFF_REV_S / np.maximum(np.abs(speeds), TYPICAL_LIFT_OFF_REV_S)) ** 2
    shifts = _shift_columns(times_s, flight)

    # 2. Over its last few turns, take the ripples out.
    last = stretch.samples
    solver = _Solver(loop, stretch, noise, stretch.coast(times_s[last], turns[last]), lift[last])
    unknowns = solver.expected.copy()
    unknowns[:2], unknowns[SIZE] = (centre.real, centre.imag), math.log(radius)
    seen = places[last], turns[last], lift[last], speeds[last], shifts[last]
    for number in range(1, MOST_ROUNDS + 1):
        sighted = _sight(loop, *seen, unknowns)
        step, covariance = solver.step(unknowns, *sighted)
        longest = float(np.abs(step[: 2 * COMPLEX]).max())
        unknowns += step * min(1, LONGEST_STEP / max(longest, 1e-9))
        seen = seen[0], sighted[0], *seen[2:]
        if number >= ROUNDS and longest < SETTLED:
            break

    # 3. Read every sample's angle from that loop, and see how far off it each lay.
    for _ in range(2):
        turns, sizes, _ = _sight(loop, places, turns, lift, speeds, shifts, unknowns, effects=False)
    height_terms, lifted_height = solver.heights(turns[last], heights[last])
    flying = lift[last] + 0.05
    flying_size = float(np.average(sizes[last], weights=flying))
    higher = heights - _height_columns(turns) @ height_terms
    height_terms[0] += (level := np.average(higher[last], weights=flying))
    scale = math.exp(-min(max(flying_size, -5), 5))
    across = sizes - unknowns[SIZE] - unknowns[SIZE + 1] * lift
    off = across + 1j * (higher - lifted_height * lift) * scale
    return Fit(
        motion,
        loop,
        _course(motion, loop, turns, off),
        unknowns,
        covariance,
        flying_size,
        height_terms,
        sizes - flying_size,
        (higher - level) * scale,
        off,
        rms(_stray(off)[last]),
    )


class _Solver:
    """Generalised least squares for sizes and angles together. Outliers lose weight each round."""

    def __init__(
        self, loop: Loop, stretch: Stretch, noise: float, coast: tuple[Floats, Floats], lift: Floats
    ) -> None:
        loose, radius_ut = LOOSENESS[loop.magnets], loop.radius_ut
        self._stretch, self._lift = stretch, stretch.mean(lift)
        self._coast, coast_sigmas = coast
        self._sway = stretch.swaying(loose)
        self._size_noise = noise**2 / stretch.counts + loose.wobble**2
        self._angle_noise = stretch.angle_noise(noise, loose)
        self._steps, self._step_variance = stretch.friction_steps(loop.magnets != "lamp")
        self._distrust = np.ones((3, len(self._lift)))

        drags = [(loop.drag_ut / radius_ut + 1e-4) / len(DRAG_ENDS_S) ** 0.5] * len(DRAG_ENDS_S)
        terms = np.hypot(loop.doubts, loose.spin_terms)
        sigmas = np.repeat([FREE, DRIFT_UT_S / radius_ut, *drags, *terms], 2)
        shrinks = float(np.mean([larger for larger, _ in loop.landings] or [0.0]))
        unseen = 1 if loop.landings else 2
        size_sigmas = math.hypot(loose.size, loop.size_doubt), loose.lift * unseen
        self._firmness = np.concatenate([sigmas, size_sigmas, coast_sigmas]) ** -2.0
        shapes = np.concatenate([np.zeros(SHIFTS), loop.values]).view(np.float64)
        self.expected = np.array([*shapes, loop.size, -shrinks * (loop.magnets != "lamp")])

    def step(
        self, unknowns: Floats, turns: Floats, sizes: Floats, effects: Floats
    ) -> tuple[Floats, Floats]:
        """The change that best removes the ripples, and the covariance that is left."""
        mean, count = self._stretch.mean, len(unknowns)
        effects, ones = mean(effects), np.ones(len(self._lift))
        size_columns = np.column_stack([effects.real, ones, self._lift, 0 * self._coast])
        angle_columns = np.column_stack([effects.imag / math.tau, 0 * ones, 0 * ones, self._coast])
        size_ripple = mean(sizes) - unknowns[SIZE] - unknowns[SIZE + 1] * self._lift
        angles = mean(turns) - turns[-1]
        usual = np.array([self._size_noise, self._angle_noise, self._step_variance])
        size_noise, angle_noise, step_variance = usual * self._distrust
        size_weighed = np.linalg.solve(
            self._sway + np.diag(size_noise), np.column_stack([size_columns, size_ripple])
        )
        angle_weighed = np.linalg.solve(
            (self._steps * step_variance) @ self._steps.T + np.diag(angle_noise),
            np.column_stack([angle_columns, angles]),
        )
        normal = size_columns.T @ size_weighed + angle_columns.T @ angle_weighed
        moment = normal[:, -1].copy()
        moment[:count] += self._firmness[:count] * (self.expected - unknowns)
        covariance = np.linalg.inv(normal[:, :-1] + np.diag(self._firmness))
        step = covariance @ moment

        size_left, angle_left = (
            each[:, -1] - each[:, :-1] @ step for each in (size_weighed, angle_weighed)
        )
        jolts = step_variance * (self._steps.T @ angle_left)
        surprise = np.array([size_noise * size_left, angle_noise * angle_left, jolts]) ** 2 / usual
        typical = np.maximum(surprise.mean(axis=1, keepdims=True), 1)
        self._distrust = np.minimum(np.sqrt(typical) + surprise / OUTLIER_SIGMAS, 1e4)
        return step[:count], covariance[:count, :count]

    def heights(self, turns: Floats, heights: Floats) -> tuple[Floats, float]:
        """How the height ripples round the turn, and how much lift adds to it."""
        columns = np.column_stack([self._stretch.mean(_height_columns(turns)), self._lift])
        weighed = np.linalg.solve(self._sway + np.diag(self._size_noise), columns).T
        lift_firmness = self._firmness[SIZE + 1] / 9
        firmness = np.array([0.0, *np.array(HEIGHT_WAVES) ** -2, lift_firmness])
        moment = weighed @ self._stretch.mean(heights)
        terms = np.linalg.solve(weighed @ columns + np.diag(firmness), moment)
        return terms[:-1], float(terms[-1])


def _sight(
    loop: Loop,
    places: Floats,
    turns: Floats,
    lift: Floats,
    speeds_rev_s: Floats,
    shifts: Floats,
    unknowns: Floats,
    effects: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """Better angles, the log of each sample's size, and what each unknown would do to both.

    An effect's real part is on the size, and its imaginary part on the angle in radians.
    """
    values = _complex(unknowns)
    circle, waves = term_waves(turns, lift, speeds_rev_s)
    rippled, change = loop.rippling(circle)
    shape = rippled + waves @ values[TERMS]
    bend = 1j * (change + waves @ (ORDERS * values[TERMS])) / shape
    pace = np.maximum(bend.imag, 0.2)
    centred = places - shifts @ values[:SHIFTS] + 1e-9
    ratio = centred / shape
    size, radians = np.log(np.abs(ratio)), np.angle(ratio) / pace
    changes = shifts
    if effects:
        reach = shape * np.maximum(np.exp(size), 0.05)
        changes = np.hstack([shifts / reach[:, None], waves / shape[:, None]])
        changes = np.repeat(changes, 2, axis=1) * np.tile([1, 1j], COMPLEX)
        changes += changes.imag * ((1j - bend.real) / pace - 1j)[:, None]
    return turns + radians / math.tau, size - bend.real * radians, changes


def _complex(unknowns: Floats) -> Floats:
    return unknowns[: 2 * COMPLEX].view(np.complex128)


def _height_columns(turns: Floats) -> Floats:
    return np.column_stack([np.ones(len(turns)), harmonics(turns, 2)])


def _shift_columns(times_s: Floats, flight: Flight) -> Floats:
    """The centre as it is at the stop, its drift before that, and its drag by the flick."""
    since_s = times_s - flight.times_s[flight.launch]
    dragged = [np.clip(1 - since_s / end_s, 0, 1) for end_s in DRAG_ENDS_S]
    drifted_s = np.clip(times_s - flight.times_s[flight.end], -10, 0)
    return np.column_stack([np.ones(len(times_s)), drifted_s, *dragged])


def _course(motion: Motion, loop: Loop, turns: Floats, off: Floats | None = None) -> Course:
    times_s, noise = motion.times_s, motion.noise_ut / loop.radius_ut
    turns, gaps = bridge_gaps(times_s, np.unwrap(turns, period=1.0))
    stray = None if off is None else _spread(times_s, _stray(off) - 2 * max(loop.roughness, noise))
    return Course(times_s, turns, noise / math.tau, gaps, stray=stray)


def _stray(off: Floats) -> Floats:
    return np.asarray(np.abs(running_mean(off, 5)))


def _spread(times_s: Floats, stray: Floats) -> Floats:
    """A shift along the loop leaves no trace across it, so each stray counts for a while around."""
    bins = np.minimum((times_s - times_s[0]) / STRAY_SPREADS_S * 2, len(times_s)).astype(np.intp)
    worst = np.zeros(bins[-1] + 3)
    np.maximum.at(worst, bins + 1, stray)
    nearby = np.max([worst[bins], worst[bins + 1], worst[bins + 2]], axis=0)
    return np.asarray(np.minimum(nearby, MOST_STRAY))
