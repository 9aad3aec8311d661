"""Files as people save them."""

from datetime import datetime

import pytest

from purelinreg import lm, read_csv

from ..shared import SHARED, near, shared

CLEAN = """\
day,town,price,sold
2026-01-31,Évry,2.5,1200
2026-02-01,Oslo,1300.25,9
2026-02-02,Évry,-0.5,
"""
EXPECTED = {
    "day": [datetime(2026, 1, 31), datetime(2026, 2, 1), datetime(2026, 2, 2)],
    "town": ["Évry", "Oslo", "Évry"],
    "price": [2.5, 1300.25, -0.5],
    "sold": [1200, 9, None],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def dated(form):
    text = CLEAN
    for day in EXPECTED["day"]:
        text = text.replace(f"{day:%Y-%m-%d}", day.strftime(form))
    return text


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal comma": EUROPEAN,
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("1300.25", '"1,300.25"'),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("1300", "1.300"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u00a0200").replace("1300", "1 300"),
    "bom": '\ufeff"day"' + CLEAN[3:],
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "titles": "Sales, by town\nExported,2026-03-01\n,,,\n" + CLEAN,
    "comments": '# A "log"book, with notes\n\n#more\n' + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "two header rows": "when,,money,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n , ,,\n"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "spaces and case": CLEAN.replace("price", "Price").replace(",", " , "),
    "short row": CLEAN.replace(",\n", ""),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "decomposed accent": CLEAN.replace("É", "E\u0301", 1),
    "other spellings of numbers": CLEAN.replace("2.5", "25E-1").replace("-0.5", "−.5"),
    **{
        f"missing {mark}": CLEAN.replace(",\n", f",{mark}\n")
        for mark in ["NA", "n/a", "?", "***", "-", "NaN", "None"]
    },
    **{
        form: dated(form)
        for form in [
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%d %b %Y",
            '"%B %d, %Y"',
            "%Y-%m-%dT00:00",
        ]
    },
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_result(read, name):
    table = read(SAME[name])
    assert {column: table[column] for column in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    "text, message",
    [
        ('x,y\n"1,234",1\n5,2\n', "line 2, column 'x' is '1,234': .*ambiguous.*decimal='.' or ','"),
        ("x;y\n25.461;1\n7.000;2\n", "line 2, column 'x' is '25.461': .*ambiguous"),
        ("x;y\n1,5;1\n2.5;2\n", "line 3, column 'x' is '2.5': the decimal mark"),
        (
            "x,y\n01/02/2024,1\n03/02/2024,2\n",
            "line 2, column 'x' .*ambiguous.*dates='dmy' or 'mdy'",
        ),
        ("x,y\n31/01/2024,1\n01/31/2024,2\n", "line 3, column 'x' .*another order"),
        ("x,y\n2024-01-31,1\n2024-02-31,2\n", "line 3, column 'x' .*plain date"),
        ("x,y\n" + "1.5,1\n" * 30000 + "about 3,2\n", "line 30002, column 'x' is 'about 3'"),
        ("x,y\n" + "unknown,1\n" * 50 + "3,2\n", "line 2, column 'x' is 'unknown'"),
        ("x,y\n1,1\n1_0,2\n", "line 3, column 'x'"),
        ("x,y\n1,1\n1e999,2\n", "line 3, column 'x'"),
        ("x,y\n$5,1\n6,2\n", "line 3, column 'x' is '6': line 2 has '\\$5'"),
        ("x,y\n5 kg,1\n6 g,2\n", "line 3, column 'x' is '6 g': line 2 has '5 kg'"),
        ("x,y\nabout 1,5 kg\n2,6 kg\n", "line 2, column 'x' is 'about 1'"),
        ("x,y\n5kg,1\n6g,2\n", "line 3, column 'x' is '6g'"),
        ("x,y\n5,1\nkg,m\n6,2\n", "line 3, column 'x' is 'kg'"),
        ("x,y\nnorth,1\nNorth,2\n", "line 3, column 'x' is 'North': line 2 spells it 'north'"),
        ("x,y\n1/31/75,1\n1/31/55,2\n", "line 3, column 'x' .*YYYY"),
        ("x,y\nJan-24,1\nFeb-24,2\n", "line 2, column 'x' is 'Jan-24'"),
        ("x,y\nRs. 100,1\nkr 200,2\n", "line 2, column 'x' is 'Rs. 100'"),
        ("x\n1.300\n", "line 2, column 'x' .*ambiguous"),
        ("x,y\n1,1\n1,200,2\n3,3\n", "line 3 has 3 cells"),
        ("x,y\n1,5,1\n2,5,2\n3,5,3\n", "line 2 has 3 cells"),
        ('x,y\n1,1\n2,"2\n3,3\n', "line 3 is not CSV"),
        ("x,x,y\n1,1,1\n", "2 columns named 'x'"),
        ("x,y\n1,1\né,2\n".encode("cp1252"), "line 3 is not UTF-8.*encoding="),
        ("x,y\n1,1\n".encode("utf-16"), "line 1 is not UTF-8.*'cp1252' or 'utf-16'"),
        ("", "is empty"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_message_that_names_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"f.csv.*{message}"):
        read(text)["x"]


def test_options_settle_what_is_ambiguous(read):
    text = "x|é\n1,234|1\n"
    assert read(text, delimiter="|", decimal=",")["x"] == [1.234]
    assert dict(read(text.encode("cp1252"), delimiter="|", decimal=".", encoding="cp1252")) == {
        "x": [1234],
        "é": [1],
    }


def test_labels_that_look_like_numbers_stay_labels_in_new_rows(read):
    model = lm("y ~ factor(g)", read("g,y\n01,1\n02,2\nA,3\n"))
    assert model.predict(read("g\n02\n")) == [2]


def test_a_name_that_needs_backticks(read):
    with pytest.raises(ValueError, match="did you mean `J-D`, in backticks"):
        lm("J-D ~ Year", read("Year,Jan,J-D\n1,2,3\n"))


def test_what_is_not_a_fault(read):
    table = read("x,g,note,y\n1,None,5,9007199254740993\n2,3+,a;b,1\n3,1,,2\n4,1,,3\n")
    assert table["y"][0] == 2**53 + 1
    assert lm("y ~ factor(g)", table).feature_names == ["factor(g)3+", "factor(g)None"]
    assert read("age,y\n18-25,1\n65+,2\n")["age"] == ["18-25", "65+"]
    assert read("x\n1,5\n2\n")["x"] == [1.5, 2]
    assert read("x\n1/31/75\n1/31/24\n")["x"] == [datetime(1975, 1, 31), datetime(2024, 1, 31)]
    assert len(read("grade,x\naverage,1\n" + "good,2\n" * 20 + "average,3\n")["x"]) == 22
    assert read("sex,x\nTotal,1\nMen,2\nTotal,3\n")["x"] == [1, 2, 3]
    assert read('"","x","y"\n"Al","u","yes"\n"Bo","v","no"\n')["x"] == ["u", "v"]
    assert read("Report,Q1,\nland,2019,2020\na,1,2\nb,3,4\n")["2019"] == [1, 3]
    assert read("Station,12\nLat,45.2\n\nx,y\n1,2\n3,4\n", header=4)["x"] == [1, 3]
    assert read("Source,ACME\n\nx,y\n1,2\n3,4\n")["x"] == [1, 3]
    assert read("Report\nland,2019,2020\na,1,2\nb,3,4\n")["2019"] == [1, 3]


@pytest.mark.parametrize(
    "name", sorted(path.name for path in SHARED.glob("data/*.csv")) or ["cars.csv"]
)
def test_every_column_of_every_real_file(name):
    table = read_csv(shared(f"data/{name}"))
    assert len({len(column) for column in table.values()}) == 1
    assert sum(isinstance(column[0], (int, float)) for column in table.values()) >= 2


def test_real_files_with_traps():
    beer = read_csv(shared("data/Consumo_cerveja.csv"))
    assert [column[0] for column in beer.values()] == [
        datetime(2015, 1, 1),
        27.3,
        23.9,
        32.5,
        0,
        0,
        25461,
    ]
    assert len(beer["Data"]) == 365
    assert read_csv(shared("data/whr2022_semicolon.csv"))["Happiness score"][0] == 7.821
    assert lm("`J-D` ~ Year", read_csv(shared("data/gistemp.csv"))).dropped == 1
    assert lm("log(Quantity) ~ log(Price)", read_csv(shared("data/beef.csv"))).coef_ == near(
        [-0.5314], 1e-4
    )
