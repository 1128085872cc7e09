"""How figures are printed."""

from collections.abc import Sequence


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def spread(seconds: Sequence[float]) -> str:
    p50, p99, worst = (1000 * percentile(seconds, share) for share in (0.5, 0.99, 1))
    return f"p50 {p50:.2f} ms, p99 {p99:.2f} ms, worst {worst:.1f} ms"


def report(what: str, figures: str) -> None:
    print(f"{what:58} {figures}", flush=True)
