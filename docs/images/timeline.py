"""Draws the tutorial's picture from the trace of its last step.

Usage: python3 timeline.py rod.json > timeline.svg
"""
import json
import pathlib
import sys

LEFT, WIDTH, ROW = 80, 620, 26

events = [event for event in json.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))["traceEvents"] if event["ph"] == "X"]
rows = list(dict.fromkeys(event["name"] for event in events))
start = min(event["ts"] for event in events)
span = max(event["ts"] + event["dur"] for event in events) - start
bottom = 10 + ROW * len(rows)


def x_of(microseconds):
    return LEFT + WIDTH * microseconds / span


print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 20}" height="{bottom + 26}" font-family="sans-serif" font-size="13">')
print('<rect width="100%" height="100%" fill="white"/>')
for milliseconds in range(int(span / 1000) + 1):
    x = x_of(milliseconds * 1000)
    print(f'<path d="M{x:.1f} 6V{bottom}" stroke="#ccc"/><text x="{x:.1f}" y="{bottom + 16}" text-anchor="middle">{milliseconds} ms</text>')
for row, name in enumerate(rows):
    print(f'<text x="{LEFT - 8}" y="{24 + ROW * row}" text-anchor="end">{name}</text>')
for event in events:
    colour = "#d9822b" if "bytes" in event["args"] else "#3572b0"
    print(f'<rect x="{x_of(event["ts"] - start):.1f}" y="{10 + ROW * rows.index(event["name"])}" '
          f'width="{WIDTH * event["dur"] / span:.1f}" height="20" fill="{colour}" stroke="white"/>')
print("</svg>")
