"""What a sensor sees right now, for trying magnets before anything is mounted."""

import math
from collections.abc import Sequence

import numpy as np

from firmware_bridge.live.station import Station
from firmware_bridge.numeric import median, running_mean
from firmware_bridge.spin import Sample, Spinner

STRONG, USABLE = 12.0, 4.0  # a loop's radius over the noise
SIGMA_PER_MEDIAN_STEP = 1 / (0.6745 * math.sqrt(6))  # of second differences, for Gaussian noise


def listen(station: Station, spinner: Spinner, seconds: float) -> list[Sample]:
    with station.tapped(spinner) as samples:
        deadline_s = station.clock.now() + seconds
        while (left_s := deadline_s - station.clock.now()) > 1e-6:
            station.wait(left_s)
    return list(samples)


def field_noise_ut(samples: Sequence[Sample]) -> float:
    bends = np.abs(np.diff(np.array(samples)[:, 1:], n=2, axis=0))
    return median(bends.ravel()) * SIGMA_PER_MEDIAN_STEP if len(bends) else 0.0


class SignalMeter:
    """The noise is the least that has been heard, since motion only adds to it."""

    def __init__(self) -> None:
        self._noise_ut = math.inf

    def describe(self, station: Station, spinner: Spinner, samples: Sequence[Sample]) -> str:
        if fault := station.fault(spinner):
            return str(fault)
        if station.probes[spinner].source.kind != "field":
            angle_deg = station.pointing_deg(spinner)
            return "turning" if angle_deg is None else f"at rest on {angle_deg:5.1f}°"
        if len(samples) < 20:
            return "listening"
        self._noise_ut = max(min(self._noise_ut, field_noise_ut(samples)), 0.01)
        spans = np.ptp(running_mean(np.array(samples)[:, 1:], 5), axis=0)
        radius_ut = float(np.linalg.norm(spans)) / math.sqrt(8)
        ratio = radius_ut / self._noise_ut
        verdict = (
            "strong" if ratio > STRONG else "usable" if ratio > USABLE else "still, or too weak"
        )
        return f"loop {radius_ut:6.1f} µT, noise {self._noise_ut:.2f} µT: {verdict}"
