"""Tells a lone wild angle, which is dropped, from a sensor that cannot be believed."""

import math

from firmware_bridge.spin import wrap_deg

JUMP_DEG = 15.0
TIMESTAMP_SLIP_S = 0.015  # a late timestamp looks like a jump of this long at the present speed
LONE_SHARE = 0.4
JUMP_SPEED_SHARE = 0.3
LONGEST_JUMP_S = 0.03
MIRROR_DEG = 2.0
GLITCHES_TO_DISTRUST = 4
GLITCH_MEMORY_S = 0.5
MIRROR_DISTRUST_S = 5.0


class Glitches:
    """Keeps count of readings that no spinner could have produced."""

    def __init__(self) -> None:
        self._burst = 0
        self._burst_flips = 0
        self._last_s = -math.inf
        self._erratic_s = -math.inf
        self._mirrored_s = -math.inf
        self._stuck_mirrored = False

    def is_lone(
        self,
        last: tuple[float, float],
        suspect: tuple[float, float],
        following: tuple[float, float],
        speed_deg_s: float,
    ) -> bool:
        """Whether a surprising (time, angle) should be dropped, now that the next is known."""
        step_s, next_step_s = suspect[0] - last[0], following[0] - suspect[0]
        expected = last[1] + speed_deg_s * step_s
        surprise = abs(wrap_deg(suspect[1] - expected))
        next_surprise = abs(wrap_deg(following[1] - expected - speed_deg_s * next_step_s))
        lone = next_surprise < LONE_SHARE * surprise
        mirrored = abs(wrap_deg(suspect[1] + expected)) < MIRROR_DEG + abs(speed_deg_s) * step_s
        onward = abs(wrap_deg(following[1] - suspect[1])) * step_s
        jumped = step_s < LONGEST_JUMP_S and onward < JUMP_SPEED_SHARE * surprise * next_step_s
        least_deg = MIRROR_DEG * 2 if mirrored else JUMP_DEG
        if surprise > least_deg + abs(speed_deg_s) * TIMESTAMP_SLIP_S and (lone or jumped):
            self._note(suspect[0], lone, mirrored)
        return lone

    def _note(self, time_s: float, lone: bool, mirrored: bool) -> None:
        if time_s - self._last_s > GLITCH_MEMORY_S:
            self._burst = self._burst_flips = 0
        self._last_s = time_s
        self._burst += 1
        self._burst_flips += mirrored
        if mirrored and not lone:
            # After one clean flip every angle stays mirrored until the next.
            self._stuck_mirrored = self._burst == 1 and not self._stuck_mirrored
        if not lone or self._burst >= GLITCHES_TO_DISTRUST:
            self._erratic_s = time_s
            if 2 * self._burst_flips > self._burst:
                self._mirrored_s = time_s

    def mirrored(self, time_s: float) -> bool:
        """A floating DIR pin makes an AS5600 swap between an angle and its mirror image."""
        return self._stuck_mirrored or time_s - self._mirrored_s < MIRROR_DISTRUST_S

    def flaw_since(self, start_s: float) -> str | None:
        if self.mirrored(start_s):
            return "mirrored"
        return "erratic" if self._erratic_s >= start_s else None
