"""The NumPy arrays passed between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# NumPy lets go of the interpreter while it works on a large array, so a second thread pays.
THREADS = 2
