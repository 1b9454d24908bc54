"""Chunks: the blocks that hold any road, each at its place on a path. Each becomes one mesh."""

from dataclasses import dataclass

from ..profile.outline import ProfileBlend
from .blocks import Block, BlockKey
from .ribbon import Ribbon
from .rows import Rows
from .stretches import Stretch


@dataclass(eq=False, slots=True)  # a frozen one takes four times as long to make
class Chunk:
    path: Ribbon
    block: Block
    start: int  # its first row on its path
    stop: int  # its last row, which is the next chunk's first

    @property
    def key(self) -> BlockKey:
        """A hash of its content. Chunks with the same key have the same mesh."""
        return self.block.key

    def parts(self) -> list["Part"]:
        return [
            Part(self, self.start + part.start, self.start + part.stop, *part[2:])
            for part in self.block.parts
        ]


@dataclass(frozen=True, eq=False)
class Part:
    """A `BlockPart` at its place on a path."""

    chunk: Chunk
    start: int  # rows of the path, inclusive
    stop: int
    profile: ProfileBlend
    before: ProfileBlend | None
    after: ProfileBlend | None
    parent: tuple[Rows, int] | None

    @property
    def openers(self) -> list[Stretch]:
        """The stretches along it in which another road opens its wall."""
        start, stop = self.start - self.chunk.start, self.stop - self.chunk.start
        return [
            each for each in self.chunk.block.openers if each.start < stop and each.stop >= start
        ]

    @property
    def offset(self) -> float:
        """Meters from the start of its chunk."""
        before = self.start - self.chunk.start
        return float(self.chunk.block.rows.step[:before].sum()) if before else 0.0


def chunks_of(path: Ribbon) -> list[Chunk]:
    borders = path.borders.tolist()
    places = zip(path.blocks, borders[:-1], borders[1:], strict=True)
    return [Chunk(path, block, start, stop) for block, start, stop in places if block.parts]
