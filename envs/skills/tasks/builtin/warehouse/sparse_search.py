"""Find the few columns of a matrix of which a vector is a combination."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Squared lengths below this, of vectors that had length 1, are rounding errors.
_TOLERANCE = 1e-9
# With these, `search_from_pairs` takes about one look at worst.
_PAIRS, NARROW_WIDTH = 64, 30


class Beam(NamedTuple):
    """Sets of columns of one size, from the least squared error up."""

    columns: Floats
    sets: Sequence[frozenset[int]]
    # For each set: its residual, an orthonormal basis, and each column's squared distance from its span.
    residuals: Floats
    bases: Floats
    distances: Floats

    @classmethod
    def start(cls, columns: Floats, target: Floats) -> "Beam":
        columns, residuals = columns / np.linalg.norm(columns, axis=0), target[None] / np.linalg.norm(target)
        return cls(
            columns, [frozenset()], residuals, np.zeros((1, 0, len(target))), np.ones_like(columns[:1])
        )

    def keep(self, place: int) -> "Beam":
        one = slice(place, place + 1)
        return Beam(self.columns, self.sets[one], self.residuals[one], self.bases[one], self.distances[one])

    def grow(self, width: int) -> "Beam":
        """Add one column to each set in every way, and keep the best `width`."""
        errors = self.residuals @ self.columns
        errors *= errors
        errors /= self.distances
        np.subtract(np.square(self.residuals).sum(axis=1, keepdims=True), errors, out=errors)
        # Ranking every way would take most of the time. About `width` columns come within this limit.
        limit = np.sort(errors.min(axis=0))[:width][-1]
        parents, added = np.nonzero(errors <= limit + _TOLERANCE)
        order = np.argsort(errors[parents, added].round(12), kind="stable")
        ways: dict[frozenset[int], tuple[int, int]] = {}
        for parent, column in zip(parents[order].tolist(), added[order].tolist(), strict=True):
            if self.distances[parent, column] < np.inf:
                ways.setdefault(self.sets[parent] | {column}, (parent, column))
            if len(ways) == width:
                break
        parents, added = np.array(list(ways.values())).T
        bases, residuals, new = self.bases[parents], self.residuals[parents], self.columns.T[added]
        new -= np.einsum("sb,sbr->sr", np.einsum("sbr,sr->sb", bases, new), bases)
        new /= np.linalg.norm(new, axis=1, keepdims=True)
        residuals -= new * (new * residuals).sum(axis=1, keepdims=True)
        distances, overlaps = self.distances[parents], new @ self.columns
        distances -= np.square(overlaps, out=overlaps)
        distances[distances < _TOLERANCE] = np.inf
        return Beam(self.columns, list(ways), residuals, np.hstack([bases, new[:, None]]), distances)

    def search(self, max_count: int, width: int, solution: frozenset[int] = frozenset()) -> frozenset[int]:
        """Grow until a set leaves no error, and return it, or else the empty set. It may have spare columns.

        A width of 1 is greedy forward selection. A `solution` never guides the search: it only ends one in
        which no set has room left for it.
        """
        beam = self
        while np.square(beam.residuals[0]).sum() > _TOLERANCE:
            if len(beam.sets[0]) == max_count or all(len(one | solution) > max_count for one in beam.sets):
                return frozenset()
            beam = beam.grow(width)
        return beam.sets[0]


def compute_whitening(columns: Floats) -> Floats:
    """Return a matrix that makes the rows uncorrelated. Applied to the target too, it keeps the solutions.

    What all columns have in common then no longer outweighs what tells them apart.
    """
    covariance = columns @ columns.T
    covariance += _TOLERANCE * covariance.trace() * np.eye(len(columns))
    return np.linalg.inv(np.linalg.cholesky(covariance))


def search_from_pairs(root: Beam, count: int, solution: frozenset[int] = frozenset()) -> frozenset[int]:
    """Run a narrow search from each of the best pairs in turn.

    Given the `solution`, it skips the pairs outside it, and so tells far sooner that it would succeed.
    """
    pairs = root.grow(_PAIRS).grow(_PAIRS)
    for place, pair in enumerate(pairs.sets):
        if solution and not pair <= solution:
            continue
        if found := pairs.keep(place).search(count + 1, NARROW_WIDTH, solution):
            return found
    return frozenset()
