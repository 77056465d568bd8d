"""A floor drawn as a block of text: its cells, and the shapes that they make."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

WALL, FLOOR, BLANK = "#", ".", " "
MARGIN = 0.011
"""Metres by which the floor reaches into each wall, so that an adult, whose girth is 0.42 m, fits a cell of 0.4 m."""
MOST_CELLS = 250_000

_Cells = NDArray[np.bool_]
_Box = tuple[slice, slice]


class DrawingError(ValueError):
    """A fault at a row and a column of the text, both counted from 0, or in the whole of it."""

    def __init__(self, message: str, row: int | None = None, column: int = 0) -> None:
        super().__init__(message if row is None else f"row {row + 1}, column {column + 1}: {message}")
        self.row = row


def _rows(text: Any) -> list[str]:
    rows = text.splitlines() if isinstance(text, str) else text
    how = "write 'text: |' with the rows indented below it, or 'text: |2' if the first row starts with spaces"
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows) or not "".join(rows).strip():
        raise DrawingError(f"there are no rows here, since YAML takes # for a comment; {how}")
    rows = [row.rstrip() for row in rows]
    if sum(map(bool, rows)) == 1 and BLANK in "".join(rows).strip():
        raise DrawingError(f"the rows have run together into one; {how}")
    if len(rows) * max(map(len, rows)) > MOST_CELLS:
        raise DrawingError(f"a floor may have at most {MOST_CELLS:,} cells")
    return rows


class Drawing:
    """The first row is at the top, and the lower left corner of the block is at (0, 0)."""

    def __init__(self, text: Any, cell: float, exits: Collection[str], others: Collection[str]) -> None:
        """The letters of `exits` are part of the wall, if they lie in one. All `others` stand on the floor."""
        rows = _rows(text)
        filled = [number for number, row in enumerate(rows) if row]
        self._cell, self._top = cell, filled[0]
        self._left = min(len(rows[number]) - len(rows[number].lstrip(BLANK)) for number in filled)
        rows = [row[self._left :] for row in rows[filled[0] : filled[-1] + 1]]
        width = max(map(len, rows))
        # A ring of nothing gives every cell four neighbours.
        self._letters = np.pad(np.array([list(row.ljust(width)) for row in rows]), 1, constant_values="")
        for row, column in np.argwhere(~np.isin(self._letters, ["", WALL, FLOOR, BLANK, *exits, *others]))[:1]:
            raise self._error(self._unknown(str(self._letters[row, column]), [*exits, *others]), row, column)
        if "" in rows:
            raise self._error("this row is empty; remove it", rows.index("") + 1, 1)
        blanks, _ = ndimage.label(np.isin(self._letters, ["", BLANK]))
        outside = (blanks == blanks[0, 0]) & (self._letters == BLANK)
        self._floor = ~np.isin(self._letters, ["", WALL, *exits]) & ~outside
        for row, column in np.argwhere(outside & ndimage.binary_dilation(self._floor))[:1]:
            message = "the floor is open to the outside here: a row is too short or too long, or a wall (#) has a gap"
            raise self._error(message, row, column)
        if not self._floor.any():
            raise DrawingError("there is no floor; draw it with '.', or close the walls (#) round the spaces")
        self._standing = self._floor.copy()

    @staticmethod
    def _unknown(letter: str, letters: list[str]) -> str:
        if letter == "\t":
            return "a tab has no certain width; use spaces"
        return (
            f"{letter!r} stands for nothing; use # for a wall, . for the floor, or one of {', '.join(sorted(letters))}"
            + f", or give an exit, a door or a group 'letter: {letter}'" * letter.isalnum()
        )

    def _error(self, message: str, row: int, column: int | np.intp) -> DrawingError:
        return DrawingError(message, self.row_of(row), int(column) - 1 + self._left)

    def row_of(self, row: int) -> int:
        """In the text as it was typed."""
        return int(row) - 1 + self._top

    def _point(self, row: float, column: float) -> list[float]:
        """Whole numbers give the upper left corner of a cell."""
        return [round(float(value) * self._cell, 6) for value in (column - 1, len(self._letters) - 1 - row)]

    def _area(self, cells: _Cells) -> str:
        """With the margin, as WKT."""
        row, column = np.nonzero(np.diff(cells, axis=1))
        top = len(cells) - 1 - row[::2]
        union = shapely.union_all(shapely.box(column[::2], top - 1, column[1::2], top)).simplify(0)
        area = shapely.transform(union, lambda points: points * self._cell).buffer(MARGIN, join_style="mitre")
        return str(shapely.to_wkt(area, rounding_precision=6))

    def _across(self, rows: slice, columns: slice, *, upright: bool, at: float) -> list[list[float]]:
        """A line as long as a box of cells and the margins, at a column if it is upright and else at a row."""
        more = MARGIN / self._cell
        if upright:
            return [self._point(rows.stop + more, at), self._point(rows.start - more, at)]
        return [self._point(at, columns.start - more), self._point(at, columns.stop + more)]

    def _beside(self, rows: slice, columns: slice) -> list[_Cells]:
        """Which cells are floor to the left of a box, to its right, above it and below it."""
        floor = self._floor
        return [
            floor[rows, columns.start - 1],
            floor[rows, columns.stop],
            floor[rows.start - 1, columns],
            floor[rows.stop, columns],
        ]

    def _runs(self, letter: str) -> Iterator[tuple[_Box, _Cells]]:
        labels, _ = ndimage.label(self._letters == letter)
        for number, box in enumerate(ndimage.find_objects(labels), 1):
            yield box, labels == number

    def walkable(self) -> str:
        """As WKT. Ask for the exits first, since one that lies in no wall is floor."""
        return self._area(self._standing)

    def exits(self, letter: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """The row and the keys of each: a line on the inner face of a wall, or else an area."""
        for (rows, columns), cells in self._runs(letter):
            if not (ndimage.binary_dilation(cells) & self._floor).any():
                raise self._error("this exit has no floor beside it", rows.start, cells[rows.start].argmax())
            faces = [side for side, floor in enumerate(self._beside(rows, columns)) if floor.any()]
            if len(faces) > 1 or not cells[rows, columns].all():
                self._standing |= cells
                yield self.row_of(rows.start), {"area": self._area(cells)}
                continue
            side, more = faces[0], MARGIN / self._cell
            open_cells = np.flatnonzero(self._beside(rows, columns)[side])
            start = (rows if side < 2 else columns).start + open_cells[0]
            if open_cells[-1] - open_cells[0] >= len(open_cells):
                raise self._error("a wall meets this exit in its middle; make it two", rows.start, columns.start)
            span = slice(start, start + len(open_cells))
            at = (columns.start + more, columns.stop - more, rows.start + more, rows.stop - more)[side]
            yield self.row_of(rows.start), {"line": self._across(span, span, upright=side < 2, at=at)}

    def doors(self, letter: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """The row and the keys of each: a line through its middle."""
        for (rows, columns), cells in self._runs(letter):
            left, right, above, below = (floor.any() for floor in self._beside(rows, columns))
            if not (cells[rows, columns].all() and left == right != above == below):
                message = "a door is a straight run, with a wall at each end and floor on both sides"
                raise self._error(message, rows.start, cells[rows.start].argmax())
            through = columns if left else rows
            # Off the centres of the cells, so that it is plain on which side each one lies.
            at = through.start + (through.stop - through.start) // 2 + 0.25
            yield self.row_of(rows.start), {"line": self._across(rows, columns, upright=bool(left), at=at)}

    def people(self, letter: str) -> list[tuple[int, list[float]]]:
        """The row and the position of each."""
        cells = np.argwhere(self._letters == letter).tolist()
        return [(self.row_of(row), self._point(row + 0.5, column + 0.5)) for row, column in cells]
