"""Names for array types. In a kernel's annotations they are also its compiled signature."""

from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray

U8 = NDArray[np.uint8]
U32 = NDArray[np.uint32]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F32 = NDArray[np.float32]
F64 = NDArray[np.float64]

_Array = TypeVar("_Array")
Out = Annotated[_Array, "written"]  # a kernel may write to it; other arrays are read-only
Matrix = Annotated[_Array, "2-d"]  # other arrays have one dimension; all are C-contiguous
