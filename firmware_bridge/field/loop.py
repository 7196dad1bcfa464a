"""The closed curve that one spinner's magnet draws in the field as it turns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firmware_bridge.numeric import harmonics
from firmware_bridge.spin import Floats

ORDERS = 4
Vector = tuple[float, float, float]

_SLOPES = np.kron(np.diag(np.arange(1, ORDERS + 1)), [[0, 1], [-1, 0]]) * 2 * np.pi


@dataclass(frozen=True)
class Loop:
    """The field at angle θ is centre + flat(θ) + lift * (lift_shift + lift_change(θ)).

    The curves are cos θ, sin θ, cos 2θ... terms, in µT. Lift is 0 at rest and about 1 in full
    flight. The centre belongs to each spin: it moves with the other magnet and the background.
    `roughness_ut` is how far practice strayed from the loop, and `error_deg` how well the angle
    is known apart from noise. Above `lifts_above_rev_s` every practice spin had clearly lifted.
    """

    flat_ut: tuple[Vector, ...]
    lift_change_ut: tuple[Vector, ...] = ((0.0, 0.0, 0.0),) * (2 * ORDERS)
    lift_shift_ut: Vector = (0.0, 0.0, 0.0)
    noise_ut: float = 0.0
    roughness_ut: float = 0.0
    error_deg: float = 0.0
    lifts_above_rev_s: float | None = None

    def __post_init__(self) -> None:
        if not len(self.flat_ut) == len(self.lift_change_ut) == 2 * ORDERS:
            raise ValueError(f"a loop has {2 * ORDERS} terms")
        if np.linalg.matrix_rank(self.flat[:2]) < 2:
            raise ValueError("a loop's first two terms must span a plane")

    @cached_property
    def flat(self) -> Floats:
        return np.array(self.flat_ut)

    @cached_property
    def lift_change(self) -> Floats:
        return np.array(self.lift_change_ut)

    @cached_property
    def radius_ut(self) -> float:
        return float(np.sqrt(np.sum(self.flat[:2] ** 2) / 2))

    @cached_property
    def to_plane(self) -> Floats:
        """Maps a field to coordinates in which the loop is nearly the unit circle."""
        return np.asarray(np.linalg.pinv(self.flat[:2]), dtype=np.float64)

    @property
    def lifts(self) -> bool:
        return bool(self.lift_change.any())

    def rough_turns(self, centred_ut: Floats) -> Floats:
        x, y = (centred_ut @ self.to_plane).T
        return np.asarray(np.arctan2(y, x) / (2 * np.pi))

    def shape(self, turns: Floats, lift: Floats) -> tuple[Floats, Floats, Floats]:
        """The field about the centre, its change for a turn, and its change for a unit of lift."""
        waves = harmonics(turns, ORDERS)
        lifting = waves @ self.lift_change + self.lift_shift_ut
        slopes = waves @ _SLOPES
        tangent = slopes @ self.flat + lift[:, None] * (slopes @ self.lift_change)
        return waves @ self.flat + lift[:, None] * lifting, tangent, lifting

    def locate(self, centred_ut: Floats) -> tuple[float, float]:
        """The angle in turns of a resting spinner, and how far off the loop the field lies."""
        point, grounded = centred_ut[None, :], np.zeros(1)
        turns = self.rough_turns(point)
        for _ in range(6):
            field, tangent, _ = self.shape(turns, grounded)
            turns = turns + along(point - field, tangent)
        return float(turns[0]), float(np.linalg.norm(point - self.shape(turns, grounded)[0]))


def along(residual: Floats, tangent: Floats) -> Floats:
    """The step in turns that takes up as much of each residual as it can."""
    step = np.einsum("ij,ij->i", residual, tangent) / np.einsum("ij,ij->i", tangent, tangent)
    return np.asarray(np.clip(step, -0.1, 0.1))


def as_vectors(rows: Floats) -> tuple[Vector, ...]:
    return tuple((x, y, z) for x, y, z in rows.round(4).tolist())
