from itertools import count

import pytest

from purelinreg import read_csv


@pytest.fixture
def write(tmp_path):
    numbers = count()

    def write(text):
        path = tmp_path / f"{next(numbers)}f.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda text, **options: read_csv(write(text), **options)
