"""Place names beside their nodes so that no two overlap. All sizes are in pixels."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from som_core.wording import brief

_LINE = 1.4  # line height, in font sizes
_FEW = 80  # with this few names, all are wanted, even at some distance from their node


@dataclass(frozen=True)
class Stack:
    """What one node has to show."""

    x: float
    y: float
    names: list[str]  # the first few
    total: int


@dataclass(frozen=True)
class Block:
    stack: Stack
    lines: list[str]
    named: int  # how many of the lines are names; the one after them is a count
    x: float  # the centre
    y: float

    def line_y(self, line: int, size: float) -> float:
        return self.y + (line - (len(self.lines) - 1) / 2) * size * _LINE


def text_width(text: str) -> float:
    """In font sizes; on the safe side for the widest common sans-serif fonts."""
    return sum(_character_width(character) for character in text)


def _character_width(character: str) -> float:
    if not character.isascii():
        return 1.3 if ord(character) > 0x2000 else 0.95
    if character in "iljI.,:;'|! frt()-":
        return 0.42
    return 1.0 if character in "mwMW@%&+=<>#~^" else 0.79 if character.isupper() else 0.645


class _Sheet:
    """Which pixels are taken."""

    def __init__(self, width: float, height: float, size: float) -> None:
        self.taken = np.zeros((int(height), int(width)), bool)
        self.size = size

    def measure(self, lines: list[str]) -> tuple[float, float]:
        return max(map(text_width, lines)) * self.size + 4, len(lines) * self.size * _LINE

    def area(self, x: float, y: float, width: float, height: float) -> np.ndarray | None:
        left, top, right, bottom = (
            round(v) for v in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        )
        inside = left >= 0 and top >= 0 and right <= self.taken.shape[1] and bottom <= self.taken.shape[0]
        return self.taken[top:bottom, left:right] if inside else None

    def claim(self, x: float, y: float, width: float, height: float) -> np.ndarray | None:
        area = self.area(x, y, width, height)
        if area is None or area.any():
            return None
        area[:] = True
        return area


def place_names(
    stacks: list[Stack], width: float, height: float, spacing: float
) -> tuple[list[Block], float]:
    """The blocks and their font size. `spacing` is the distance between adjacent nodes."""
    total = sum(stack.total for stack in stacks)
    if total > _FEW:
        return _place(stacks, _Sheet(width, height, 11), spacing, roam=False), 11
    for size, roam in ((14, False), (13, False), (12, False), (11, False), (11, True), (10, True)):
        blocks = _place(stacks, _Sheet(width, height, size), spacing, roam)
        if sum(block.named for block in blocks) == total:
            break
    return blocks, size


def _place(stacks: list[Stack], sheet: _Sheet, spacing: float, roam: bool) -> list[Block]:
    """Every node first holds room for its count; then each in turn trades that for as many names as fit."""
    stacks = sorted(stacks, key=lambda stack: -stack.total)
    counts = [[brief(stack.total, 2) if stack.total < 1000 else _thousands(stack.total)] for stack in stacks]
    held = [sheet.claim(s.x, s.y, *sheet.measure(count)) for s, count in zip(stacks, counts, strict=True)]
    blocks = []
    for stack, count, area in zip(stacks, counts, held, strict=True):
        if area is None:
            continue
        area[:] = False
        block = _names_block(stack, sheet, spacing, roam)
        if block is None:
            area[:] = True
        blocks.append(block or Block(stack, count, 0, stack.x, stack.y))
    return blocks


def _thousands(total: int) -> str:
    return f"{total / 1000:.0f}k"


def _names_block(stack: Stack, sheet: _Sheet, spacing: float, roam: bool) -> Block | None:
    room = len(stack.names) + 1 if roam else int(spacing / (sheet.size * _LINE))
    for named in range(min(len(stack.names), room), 0, -1):
        lines = stack.names[:named] + [f"+{stack.total - named:,} more"] * (named < stack.total)
        width, height = sheet.measure(lines)
        if len(lines) > room or (not roam and width > 2 * spacing):
            continue
        for right, down in _ROAMING if roam else _NUDGES:
            x, y = stack.x + right * spacing, stack.y + down * spacing
            if sheet.claim(x, y, width, height) is not None:
                return Block(stack, lines, named, x, y)
    return None


_NUDGES = [(0.0, 0.0), (0.0, -0.2), (0.0, 0.2), (-0.15, 0.0), (0.15, 0.0)]
_ROAMING = sorted(
    product(np.arange(-10, 11) * 0.15, repeat=2), key=lambda step: np.hypot(1.2 * step[0], step[1])
)
