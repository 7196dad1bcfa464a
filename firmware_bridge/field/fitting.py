"""Lays a loop over the samples of one motion: its centre, and each sample's angle and lift."""

from dataclasses import dataclass

import numpy as np

from firmware_bridge.field.loop import Loop, along
from firmware_bridge.numeric import hats, median, running_mean
from firmware_bridge.referee.path import SHORTEST_GAP_S, Gap, bridge_gaps
from firmware_bridge.spin import Floats

ROUNDS = 3
MEMORY_S = 3.0  # the background drifts, so the centre is taken mostly from the end of a spin
SMOOTHING_SAMPLES = 9
UNWRAP_SMOOTHING_S = 0.008
WILD_SIGMAS = 8.0
GROUNDED_TURNS = 0.02

# Lift changes quickly just after the flick and on the way down, and slowly in between.
KNOTS_AFTER_LAUNCH_S = (0.06, 0.14, 0.3, 0.6)
KNOTS_BEFORE_REST_TURNS = (0.1, 0.25, 0.5, 0.9, 1.5, 2.5, 4, 7, 12, 20, 35)
CLOSEST_KNOTS_S = 0.04


@dataclass(frozen=True)
class Motion:
    """The samples from a little before a disturbance of the field to its end."""

    times_s: Floats
    field_ut: Floats

    def without_wild_samples(self, noise_ut: float) -> "Motion":
        """Drops each sample that leaps away from neighbours who agree with each other."""
        field = self.field_ut
        if len(field) < 3:
            return self
        leap = np.linalg.norm(field[1:-1] - (field[:-2] + field[2:]) / 2, axis=1)
        apart = np.linalg.norm(field[2:] - field[:-2], axis=1)
        tame = np.concatenate([[True], leap < apart + WILD_SIGMAS * noise_ut + 1, [True]])
        return Motion(self.times_s[tame], field[tame])


@dataclass(frozen=True)
class Fit:
    """`stray_ut` is each sample's distance from the loop, with most of the noise averaged out."""

    motion: Motion
    loop: Loop
    centre_ut: Floats
    turns: Floats
    lift: Floats
    stray_ut: Floats
    gaps: tuple[Gap, ...]

    @property
    def misfit_ut(self) -> float:
        """The typical stray, counting the end of the spin most."""
        return float(np.sqrt(np.average(self.stray_ut**2, weights=recency(self.motion.times_s))))


def recency(times_s: Floats) -> Floats:
    return np.exp((times_s - float(times_s[-1])) / MEMORY_S)


def fit_loop(motion: Motion, loop: Loop) -> Fit:
    times_s, field = motion.times_s, motion.field_ut
    centre = _first_centre(field, loop)
    turns, gaps = _unwrap(times_s, field - centre, loop)
    lift = np.zeros(len(turns))
    lift_basis = _lift_basis(times_s, turns) if loop.lifts else np.zeros((len(turns), 0))
    weights = recency(times_s) + 1e-3
    for _ in range(ROUNDS):
        curve, tangent, lifting = loop.shape(turns, lift)
        residual = field - centre - curve
        shift, lift_steps = _solve(residual, tangent, lifting, lift_basis, weights)
        lift_step = lift_basis @ lift_steps
        residual -= shift + lift_step[:, None] * lifting
        step = along(residual, tangent)
        centre, lift, turns = centre + shift, lift + lift_step, turns + step
    residual = field - centre - loop.shape(turns, lift)[0]
    stray = np.linalg.norm(running_mean(residual, SMOOTHING_SAMPLES), axis=1)
    return Fit(motion, loop, centre, turns, lift, stray, gaps)


def _first_centre(field: Floats, loop: Loop) -> Floats:
    """The circle through the samples in the loop's plane, which needs only part of a turn."""
    mean = field.mean(axis=0)
    points = (field - mean) @ loop.to_plane
    design = np.column_stack([2 * points, np.ones(len(points))])
    normal = design.T @ design + 1e-9 * np.eye(3)
    offset = np.linalg.solve(normal, design.T @ (points**2).sum(axis=1))[:2]
    return np.asarray(mean + offset @ loop.flat[:2])


def _unwrap(times_s: Floats, centred: Floats, loop: Loop) -> tuple[Floats, tuple[Gap, ...]]:
    """Whole turns are counted on a smoothed field, so that noise cannot slip one in."""
    steps_s = np.diff(times_s)
    usual_s = max(median(steps_s), 1e-4)
    width = 2 * int(UNWRAP_SMOOTHING_S / usual_s / 2) + 1
    breaks = np.flatnonzero(steps_s > max(SHORTEST_GAP_S, 2 * usual_s) / 2) + 1
    smooth = centred
    if width > 1:
        smooth = running_mean(centred, width)
        for offset in range(-(width // 2), width // 2):
            beside = np.clip(breaks + offset, 0, len(smooth) - 1)
            smooth[beside] = centred[beside]
    guide, gaps = bridge_gaps(times_s, np.unwrap(loop.rough_turns(smooth), period=1.0))
    return guide + (loop.rough_turns(centred) - guide + 0.5) % 1.0 - 0.5, gaps


def _lift_basis(times_s: Floats, turns: Floats) -> Floats:
    """Free curves for the lift, which are all zero while the spinner is at rest."""
    smooth = running_mean(turns, 2 * SMOOTHING_SAMPLES + 1)
    remaining = np.abs(smooth - smooth[-SMOOTHING_SAMPLES:].mean())
    gone = np.abs(smooth - smooth[:3].mean())
    launch_s = times_s[max(int(np.argmax(gone > GROUNDED_TURNS)) - SMOOTHING_SAMPLES, 0)]

    def last_time_beyond(distance: float) -> float:
        return float(times_s[-1 - int(np.argmax(remaining[::-1] > distance))])

    down_s = last_time_beyond(GROUNDED_TURNS)
    wanted = [launch_s + delay for delay in KNOTS_AFTER_LAUNCH_S]
    wanted += [last_time_beyond(d) for d in KNOTS_BEFORE_REST_TURNS if d < remaining.max()]
    knots = [float(launch_s)]
    for knot in sorted(wanted):
        if knots[-1] + CLOSEST_KNOTS_S < knot < down_s - CLOSEST_KNOTS_S / 2:
            knots.append(knot)
    return hats(times_s, np.array([*knots, max(down_s, knots[-1] + 1e-3)]))[:, 1:-1]


def _solve(
    residual: Floats, tangent: Floats, lifting: Floats, basis: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """The change of centre and lift that best explains what no change of angle can."""
    unit = tangent / np.linalg.norm(tangent, axis=1, keepdims=True)

    def across(vectors: Floats) -> Floats:
        return np.asarray(vectors - unit * np.einsum("ij,ij->i", vectors, unit)[:, None])

    residual, lifting = across(residual), across(lifting)
    weighted = basis.T * weights
    centre_block = weights.sum() * np.eye(3) - (unit.T * weights) @ unit
    cross_block = weighted @ lifting
    lift_block = (weighted * np.einsum("ij,ij->i", lifting, lifting)) @ basis
    normal = np.block([[centre_block, cross_block.T], [cross_block, lift_block]])
    moment = np.concatenate([weights @ residual, weighted @ (lifting * residual).sum(axis=1)])
    step = np.linalg.solve(normal + 1e-2 * np.eye(len(moment)), moment)
    return step[:3], step[3:]
