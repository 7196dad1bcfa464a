"""The columns of each kind of trace."""

from firmware_bridge.spin import SampleKind

REQUIRED: dict[SampleKind, tuple[str, ...]] = {
    "field": ("t", "bx", "by", "bz"),
    "angle": ("t", "angle"),
    "quadrature": ("t", "a", "b"),
}
OPTIONAL: dict[SampleKind, tuple[str, ...]] = {
    "field": (),
    "angle": (),
    "quadrature": ("index", "lost"),
}
