"""The arrays that boards deal in."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

TABLE_POSITIONS = 1 << 19  # codes below this may index a dense table
