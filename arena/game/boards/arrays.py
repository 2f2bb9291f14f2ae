"""The arrays that boards deal in."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

TABLE_POSITIONS = 1 << 19  # codes below this may index a dense table


def distinct_in_order(codes: Ints) -> tuple[Ints, Ints]:
    """Return the distinct codes in order of first appearance, and the place of each of `codes` among them."""
    are_dense = codes.max() < 8 * len(codes)  # such codes can index a table, which spares sorting them
    labels = codes.astype(np.int64, copy=False) if are_dense else np.unique(codes, return_inverse=True)[1]
    first_places = np.full(labels.max() + 1, len(codes))  # by label
    np.minimum.at(first_places, labels, np.arange(len(codes)))
    firsts = np.sort(first_places[first_places < len(codes)])
    new_places = np.empty_like(first_places)  # by label
    new_places[labels[firsts]] = np.arange(len(firsts))
    return codes[firsts], new_places.take(labels)
