"""When each accelerator is quicker than the plain method of sums.py."""

from ..data.dataset import Data, Dataset

USE_ACCELERATORS = True  # With False every fit goes through sums.py alone, and is still right.

MANY_VALUES = 150  # Beyond this, floats.py is quicker than whole numbers, even with a summary.
MANY_PRODUCTS = 3000  # Beyond this, products.py is quicker than Sums,
FEW_COLUMNS = 5  # unless X and y have no more columns than this.
MANY_UNKNOWNS = 12  # Beyond this, fixed point is quicker than solve_exactly.
FEW_UNKNOWNS = 6  # The same, if the inverse is needed too.


def suits_floats(data: Dataset, is_penalised: bool = False) -> bool:
    """Whether to try floats.py. Data that are not in memory are a long file, so always qualify."""
    if not isinstance(data, Data):
        return USE_ACCELERATORS
    rows, width = data.tally.n, len(data.columns)
    # With over 150 columns and under 8 rows for each, the error bound usually fails.
    is_too_wide = rows < (8 * width if width > 150 else width) and not is_penalised
    is_long = rows * (width + len(data.targets)) > MANY_VALUES
    return USE_ACCELERATORS and is_long and not is_too_wide


def suits_packing(data: Data) -> bool:
    width = len(data.columns) + len(data.targets)
    products = data.rows * len(data.columns) * width // 2
    return USE_ACCELERATORS and products > MANY_PRODUCTS and width > FEW_COLUMNS


def suits_fixed_point(unknowns: int, needs_inverse: bool = False) -> bool:
    return USE_ACCELERATORS and unknowns > (FEW_UNKNOWNS if needs_inverse else MANY_UNKNOWNS)


def suits_dual(data: Data) -> bool:
    return USE_ACCELERATORS and len(data.columns) > max(data.rows, 20)
