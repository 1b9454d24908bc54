"""Numbers as the exported text files hold them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

Json = dict[str, Any]


def y_up(vectors: ArrayLike) -> Floats:
    return np.asarray(vectors, dtype=np.float64)[..., [0, 2, 1]] * (1, 1, -1)


def rounded(values: ArrayLike, digits: int = 4) -> Any:
    # Adding zero turns -0.0 into 0.0.
    return (np.round(np.asarray(values, dtype=np.float64), digits) + 0.0).tolist()
