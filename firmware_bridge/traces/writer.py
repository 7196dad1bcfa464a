"""Writes samples as a trace."""

from collections.abc import Iterable, Iterator, Sequence

from firmware_bridge.spin import Sample, SampleKind
from firmware_bridge.traces.columns import OPTIONAL, REQUIRED


def header_line(kind: SampleKind) -> str:
    return ",".join(REQUIRED[kind] + OPTIONAL[kind]) + "\n"


def sample_lines(kind: SampleKind, samples: Iterable[Sample], origin_s: float) -> Iterator[str]:
    decimals = 0 if kind == "quadrature" else 3
    row = "{:.6f}" + f",{{:.{decimals}f}}" * (len(REQUIRED[kind] + OPTIONAL[kind]) - 1) + "\n"
    return (row.format(time_s - origin_s, *values) for time_s, *values in samples)


def trace_text(kind: SampleKind, samples: Sequence[Sample]) -> str:
    return header_line(kind) + "".join(sample_lines(kind, samples, samples[0][0]))
