#!/usr/bin/env python3
"""Draws the output of `judge.py REFEREE speed`, read from standard input, as an SVG bar chart on standard output."""

import re
import sys

COLORS = {"keel": "#0b7285", "box3d": "#e8a33d", "rapier": "#b48ead", "jolt": "#8fb573", "physx": "#9aa5b1"}
NAMES = {"keel": "Keel", "box3d": "Box3D", "rapier": "Rapier", "jolt": "Jolt", "physx": "PhysX"}
WIDTH, LEFT, LONGEST, TOP, BAR, GAP = 720, 100, 540, 56, 12, 14


def read_scenes(text: str) -> dict[str, dict[str, float]]:
    lines = re.findall(r"^(\w+): [\d.]+x \w+; (.*)$", text, re.MULTILINE)
    return {scene: {name: float(ms) for name, ms in map(str.split, times.split(", "))} for scene, times in lines}


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'


def bar(x: float, y: float, width: float, engine: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{BAR - 2}" fill="{COLORS[engine]}"/>'


def draw(scenes: dict[str, dict[str, float]]) -> str:
    parts = [label(LEFT, 18, "Milliseconds a step; shorter is faster. Each scene has its own scale.")]
    for index, engine in enumerate(COLORS):
        parts += [bar(LEFT + 90 * index, 30, BAR, engine), label(LEFT + 90 * index + 16, 39, NAMES[engine])]
    y = TOP
    for scene, times in scenes.items():
        parts.append(label(LEFT - 10, y + BAR * len(times) / 2 + 2, scene, "end"))
        for engine, ms in times.items():
            width = LONGEST * ms / max(times.values())
            parts += [bar(LEFT, y, width, engine), label(LEFT + width + 5, y + BAR - 3, f"{ms:.2f}")]
            y += BAR
        y += GAP
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" font-family="sans-serif" font-size="11"'
    return "\n".join([f"<svg {frame}>", f'<rect width="{WIDTH}" height="{y}" fill="white"/>', *parts, "</svg>"])


def main() -> None:
    scenes = read_scenes(sys.stdin.read())
    if not scenes:
        sys.exit("chart.py: standard input has no line like `pyramid: 2.00x physx; keel 1.0, physx 2.0`")
    print(draw(scenes))


if __name__ == "__main__":
    main()
