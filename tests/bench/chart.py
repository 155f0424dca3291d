"""Sums up the benchmarks: prints a Markdown table of efficiency by family, and draws it as an SVG chart.

It reads kiln-bench's CSV files, and the output of --resample, --filter and --steps.
"""

import argparse
import csv
import re
import statistics
from collections.abc import Iterator
from pathlib import Path

# The first pattern that matches the start of an operation's name gives its family.
FAMILIES = {
    "gaussian|box|sobel|lapl|filter|pyr_|erode|open|median|bilateral|adaptive|own_magnitude": "Filters and morphology",
    "resize|warp|remap|to_tensor|own_affine": "Resizes, warps and to_tensor",
    "bgr_|nv12_": "Colour",
    "arg_|bounding|find_|threshold_otsu|equalize": "arg_max, masks and equalising",
    "integral|rect_": "Integrals and rect_std_dev",
    "row_|col_": "Row and column reductions",
    "normalize": "Normalizing",
    "sum|abs_sum|sqr_sum|count_|min_max|mean_std|norm_|histogram": "Statistics and histograms",
    "transpose|rotate": "Transposes and turns",
    "border": "Borders",
    "flip|split|merge|reorder": "Flips and channel moves",
    "pow|divide|exp|log|sqrt|phase|magnitude(?!_sqr)|cart_|polar_": "Division, powers and angles",
    ".*masked": "Element-wise, under a mask",
    "": "Element-wise",
}
GROUPS = {"Frames": ("4k|large|4095|4097|.*(3840x2160|12288x8192)", "#1f6fb2"), "Thin views": ("cols|rows", "#d9822b")}
LEFT, SCALE, TOP, ROW, MOST = 215, 400, 60, 34, 1.4

Efficiencies = dict[tuple[str, str], list[float]]


def cases_in(path: Path) -> Iterator[tuple[str, str, float]]:
    """Each case's operation, size and efficiency."""
    lines = path.read_text().splitlines()
    if not lines or not lines[0].startswith("microseconds"):
        yield from ((case["op"], case["size"], float(case["efficiency"])) for case in csv.DictReader(lines))
        return
    for name, floor, kiln, *_ in map(str.split, lines[1:]):
        if not name.startswith("detect_motion"):  # which is six operations
            yield name, name, float(floor) / float(kiln)


def read(paths: list[Path]) -> Efficiencies:
    found: Efficiencies = {}
    for path in paths:
        for op, size, efficiency in cases_in(path):
            family = next(name for pattern, name in FAMILIES.items() if re.match(pattern, op))
            for group, (sizes, _) in GROUPS.items():
                if re.match(sizes, size):
                    found.setdefault((family, group), []).append(efficiency)
    return found


def table(found: Efficiencies) -> str:
    lines = ["| | " + " | ".join(f"{group}: lowest, median | under 0.70" for group in GROUPS) + " |"]
    lines.append("|---" * (1 + 2 * len(GROUPS)) + "|")
    for family in [*reversed(FAMILIES.values()), "All"]:
        cells = [family]
        for group in GROUPS:
            values = [v for (f, g), each in found.items() if g == group and family in (f, "All") for v in each]
            cells.append(f"{min(values):.2f}, {statistics.median(values):.2f}" if values else "")
            cells.append(f"{sum(v < 0.7 for v in values)} of {len(values):,}" if values else "")
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def across(efficiency: float) -> int:
    return round(LEFT + SCALE * min(efficiency, MOST))


def text(x: int, y: int, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def line(x1: int, y1: int, x2: int, y2: int, colour: str, width: int) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" stroke-width="{width}"/>'


def chart(found: Efficiencies) -> str:
    width, bottom = across(MOST) + 25, TOP + ROW * len(FAMILIES)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 50}" font-family="sans-serif"'
        ' font-size="13"><rect width="100%" height="100%" fill="white"/>',
        text(width // 2, 20, "Lowest to highest, the middle half, and the median; cut off at 1.4"),
        text(across(MOST / 2), bottom + 38, "Speed, where 1 is a plain copy of the same bytes"),
    ]
    for tenth in range(0, round(10 * MOST) + 1, 2):
        x = across(tenth / 10)
        parts += [line(x, TOP, x, bottom, "#222" if tenth == 10 else "#ddd", 1), text(x, bottom + 17, f"{tenth / 10}")]
    for n, (group, (_, colour)) in enumerate(GROUPS.items()):
        parts.append(text(width // 2 - 50 + 100 * n, 42, group, colour=colour))
        for i, family in enumerate(reversed(FAMILIES.values())):
            values, y = sorted(found.get((family, group), [])), TOP + ROW * i + 11 * (n + 1)
            if n == 0:
                parts.append(text(LEFT - 10, y + 10, family, "end"))
            if values:
                least, low, high, most = (across(values[(len(values) - 1) * q // 4]) for q in (0, 1, 3, 4))
                middle = across(statistics.median(values))
                parts += [line(least, y, most, y, colour, 1), line(low, y, high, y, colour, 8)]
                parts.append(line(middle, y - 5, middle, y + 5, "#000", 2))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True, type=Path, help="where to write the chart")
    arguments = parser.parse_args()
    try:
        found = read(arguments.files)
        if not found:
            parser.error("these files hold no frames or thin views")
        arguments.output.write_text(chart(found))
    except OSError as error:
        parser.error(str(error))
    except (KeyError, TypeError, ValueError):
        parser.error("a file isn't the whole output of a benchmark")
    print(table(found))


if __name__ == "__main__":
    main()
