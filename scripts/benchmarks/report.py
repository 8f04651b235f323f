"""Rows as Markdown tables and as a chart."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from measure import Row

MEAN_LIMITS = {
    "Products in float32 / PyTorch": 0.9,
    "Products in float16 / PyTorch": 0.1,
    "Products in bfloat16 / PyTorch": 0.5,
}


def by_group(rows: list[Row]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    return groups


def mean(rows: list[Row]) -> float:
    return statistics.geometric_mean(row.ratio for row in rows)


def mean_without(rows: list[Row]) -> str:
    ratios = [row.without for row in rows if row.without]
    return f"{statistics.geometric_mean(ratios):.2f}" if ratios else ""


def misses(row: Row) -> bool:
    return row.limit is not None and row.ratio > row.limit


def amount(value: float, unit: str) -> str:
    if unit == "B":
        return f"{value / 2**20:.0f} MiB"
    if value >= 10:
        return f"{value:.0f} s"
    return f"{value * 1e6:.2f} µs" if value < 1e-4 else f"{value * 1e3:.1f} ms"


def summary(rows: list[Row]) -> Iterator[str]:
    yield "| Ours / peer | Rows | Geometric mean | Worst row | Mean without | Target | Met |"
    yield "|---|--:|--:|--:|--:|---|---|"
    for group, members in by_group(rows).items():
        limits = sorted({row.limit for row in members if row.limit})
        targets = [f"mean {MEAN_LIMITS[group]:g}"] if group in MEAN_LIMITS else []
        targets += [f"each row {' or '.join(f'{limit:g}' for limit in limits)}"] if limits else []
        shortfalls = ["the mean"] if mean(members) > MEAN_LIMITS.get(group, float("inf")) else []
        if missed := sum(map(misses, members)):
            shortfalls.append(f"{missed} of the rows")
        verdict = f"**no**: {' and '.join(shortfalls)}" if shortfalls else "yes"
        worst = max(row.ratio for row in members)
        figures = f"{mean(members):.2f}", f"{worst:.2f}", mean_without(members)
        cells = group, len(members), *figures, "; ".join(targets)
        yield f"| {' | '.join(map(str, cells))} | {verdict} |"


def markdown(rows: list[Row]) -> str:
    lines = list(summary(rows))
    for group, members in by_group(rows).items():
        lines += ["", f"### {group}", "", "| Row | Ours | Peer | Ratio | Without |"]
        lines += ["|---|--:|--:|--:|--:|"]
        for row in members:
            ratio = f"**{row.ratio:.2f}**" if misses(row) else f"{row.ratio:.2f}"
            amounts = amount(row.ours, row.unit), amount(row.peer, row.unit)
            lines.append(
                f"| {row.name} | {' | '.join(amounts)} | {ratio} | {mean_without([row])} |"
            )
    return "\n".join(lines)


def draw(rows: list[Row], path: Path) -> None:
    """One line per group: a dot for each row and a diamond for their mean."""
    import matplotlib

    matplotlib.use("agg")
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.hashsalt": "aclnn", "svg.fonttype": "none"})
    groups = by_group(rows)
    figure, axes = pyplot.subplots(figsize=(9, 1.2 + 0.4 * len(groups)), layout="constrained")
    for line, (group, members) in enumerate(groups.items()):
        ratios = [row.ratio for row in members]
        target = MEAN_LIMITS.get(group) or min(row.limit for row in members if row.limit)
        axes.plot(ratios, [line] * len(ratios), "o", color="tab:blue", alpha=0.4, label="one row")
        axes.plot(mean(members), line, "D", color="black", markersize=5, label="geometric mean")
        axes.plot(target, line, "|", color="tab:red", markersize=20, mew=2, label="target")
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set(xscale="log", xlabel="ours / peer (lower is better)", ylim=(len(groups) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="grey", linewidth=0.8)
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles[:3], labels[:3], loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
