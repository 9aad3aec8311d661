"""No guard may refuse or misread ordinary tables: totals, means, codes, marks or the header."""

import pytest

from purelinreg import read_csv

from ..innocent import SHAPES, innocent_table

TABLES = 1000
DIALECTS = [(",", "."), (";", ","), ("\t", "."), (" ", "."), (";", ".")]
OPENINGS = [
    "{names}\n",
    "",
    "Survey of 2026\n\n{names}\n",
    "# {names}\n",
    "# Station log\n{names}\n",
]


def false_alarms(shape, seeds, path):
    alarms = []
    for seed in seeds:
        columns = innocent_table(shape, seed)
        names = [f"V{j + 1}" for j in range(len(columns))]
        (delimiter, mark), opening = DIALECTS[seed % 5], OPENINGS[seed // 5 % 5]
        rows = "\n".join(delimiter.join(map(str, row)) for row in zip(*columns))
        path.write_text(opening.format(names=delimiter.join(names)) + rows.replace(".", mark))
        try:
            chunks = list(read_csv(path).chunks(dict.fromkeys(names, "")))
        except ValueError as error:
            alarms.append((seed, str(error)))
        else:
            assert [[x for _, part in chunks for x in part[name]] for name in names] == columns
    return alarms


@pytest.mark.filterwarnings("ignore::purelinreg.DataWarning")
@pytest.mark.parametrize("shape", SHAPES)
def test_under_one_false_alarm_in_a_thousand(shape, tmp_path):
    alarms = false_alarms(shape, range(TABLES), tmp_path / "f.csv")
    assert len(alarms) < TABLES / 1000, alarms
