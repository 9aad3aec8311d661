"""The delimiter, the header, rows of units, and the limits."""

import csv

import pytest

from purelinreg import read_csv
from purelinreg.files.csv_text import MAX_LINE

XY = {"x": [1, 3], "y": [2, 4]}
UNNAMED = {"V1": [1, 3], "V2": [2, 4]}


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("id,,\n1,2,3\n", {}, {"id": [1]}),
        ("id,,\n1,2,3\n4,5,6\n", {}, {"id": [1, 4]}),
        ("Sales\nExported,2026-03-01\nx,y\n1,2\n3,4\n", {}, XY),
        ("x,y\nkg,m/s2\n1,2\n3,4\n", {}, XY),
        ("x,y\nTicker,ACME\nDate,\n1,2\n3,4\n", {}, XY),
        ("x,y\n1000 t,m\n1,2\n3,4\n", {}, XY),
        ("x,y\n,%\n1,2\n3,4\n", {}, XY),
        ("g,y\na,NA\nb,\nc,1\n", {}, {"g": ["a", "b", "c"], "y": [None, None, 1]}),
        ('"x\n",y\n1,2\n3,4\n', {}, XY),
        ("x,2\n1,2\n3,4\n", {}, {"x": [1, 3], "2": [2, 4]}),
        ("Rate,100\nGain,2\n\nx,y\n1,2\n3,4\n", {}, XY),
        ("# made by logger v2\nx y\n1 2\n3 4\n", {}, XY),
        ("# x y\n1 2\n3 4\n", {}, XY),
        ("# Run 4\n# x,y\n1,2\n3,4\n", {}, XY),
        ("# x,y\n1,2\n3,4\n", {"header": 1}, XY),
        ("# Hello, world\nx,y\n1,2\n3,4\n", {}, XY),
        ("# notes\n" * 300 + "x;y\n1;2\n3;4\n", {}, XY),
        ("#,# of cats\n1,2\n3,4\n", {}, {"#": [1, 3], "# of cats": [2, 4]}),
        ("# of cats,y\n1,2\n3,4\n", {}, {"# of cats": [1, 3], "y": [2, 4]}),
        ("# a, b and c; d, e\n1,2\n3,4\n", {}, UNNAMED),
        ("# rate,100\n1,2\n3,4\n", {}, UNNAMED),
        ("# x,y\n1,2\n3,4\n", {"header": 0}, UNNAMED),
        ("# the log of a station\n1 2\n3 4\n", {}, UNNAMED),
        ("x\ty\n1 2\n3\t4\n", {}, XY),
        ("car name\ty\nMazda 3\t1\n", {}, {"car name": ["Mazda 3"], "y": [1]}),
        ("unit price\ty\n1 200\t1\n", {}, {"unit price": [1200], "y": [1]}),
        ("2019 sales,2020 sales\n1,2\n", {}, {"2019 sales": [1], "2020 sales": [2]}),
        ("x;y\n1,5 kg;2,5 m\n", {}, {"x": [1.5], "y": [2.5]}),
        ("1,2\n3,4\n", {}, UNNAMED),
        ("1,2,\n3,4,\n", {}, UNNAMED),
        ("1 2\n3 4\n", {}, UNNAMED),
        ("1 100\n2 200\n", {}, {"V1": [1, 2], "V2": [100, 200]}),
        ("  x \t y\n  1   2 \n  3\t4\n 5 6\n", {}, {"x": [1, 3, 5], "y": [2, 4, 6]}),
        ('town y\n"New York" 2\nOslo 4\n', {}, {"town": ["New York", "Oslo"], "y": [2, 4]}),
        ("car\nMazda 3\nAudi 80\n", {}, {"car": ["Mazda 3", "Audi 80"]}),
        ("unit price\n1\n2\n", {}, {"unit price": [1, 2]}),
        ("a,1\nb,2\n", {"header": 0}, {"V1": ["a", "b"], "V2": [1, 2]}),
        ("0,1\n1,2\n3,4\n", {"header": 1}, {"0": [1, 3], "1": [2, 4]}),
        ('"a;b" c\n' * 300 + "x,y\nkg,m\n1,2\n3,4\n", {"header": 301}, XY),
        ('x,y\n1,2\n3,4\n"Source" a,b,c\n', {"last": 3}, XY),
        ("x,y\n1,2\n3,4\n", {"last": 99}, XY),
        ('x,y\n1,2\n3,4\n"Source" a,b,c\n\n,\n', {"last": -1}, XY),
        ('x,y\n1,2\n3,4\n\nNotes\n"on two\nlines",\n', {"last": -2}, XY),
        ("1,2 kg\n3,4 kg\n", {}, UNNAMED),
        ("1°C 2m\n3°C 4m\n", {"delimiter": " "}, UNNAMED),
        ("0:01,2\n0:03,4\n", {}, UNNAMED),
        ("x,y\n1 kg,2 m\n3 kg,4 m\n", {}, XY),
        ("10mg/L,20mg/L\n1,2\n3,4\n", {}, {"10mg/L": [1, 3], "20mg/L": [2, 4]}),
        ("08:00,09:00\n1,2\n3,4\n", {}, {"08:00": [1, 3], "09:00": [2, 4]}),
        ("x\n1,2\n3,4\n", {"header": 0, "delimiter": ","}, UNNAMED),
        ('"y"\n"1" 2\n"3" 4\n', {"header": 0, "delimiter": " "}, UNNAMED),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_where_the_table_is(read, text, options, expected):
    assert dict(read(text, **options)) == expected


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("a,1,2\nb,3,4\n", {}, "line 1 could be names or data.*header="),
        ("name,2019\na,1\nb,3\n\nc,x\nd,4\ne,7\n", {}, "line 1 could be names or data"),
        (",0,1\n0,5,6\n1,7,8\n", {}, "line 1 could be names or data"),
        ("0,1,label\n5,6,a\n7,8,b\n", {}, "line 1 could be names or data"),
        ("1,NA\n2,3\n4,5\n", {}, "line 1 could be names or data"),
        ("a,3 kg\nb,5 kg\n", {}, "line 1 could be names or data"),
        ("x,y\n1,2\n3,4\nFrom A, B, and C\nIn 2026\n", {}, "line 4 has 3 cells.*last=-2$"),
        ("x,y\n1,2\n", {"last": -(10**30)}, "is empty: leave out last="),
        ("x,y\n1,2\n", {"check": "no"}, "check is 'no'"),
        ("x y z\n1 2 3\n4 6\n", {}, "line 3 has 2 cells"),
        ("x,y\n\n1,2\n", {"header": 2}, "line 2 is empty"),
        ("x,y\n1,2\n", {"header": 9}, "line 9 is empty or past the end"),
        ("x,y\n1,2\n", {"header": True}, "header is True"),
        ("x,y\n1,2\n", {"last": 0}, "last is 0"),
        ("x,y\n1,2\n", {"dates": "ydm"}, "dates is 'ydm'"),
        (b"x,y\n" + b"1,2\n" * 90_000 + b"\xe9,2\n", {}, "line 90002 is not UTF-8"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refused(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_a_name_that_is_not_found_under_titles_points_to_the_option(read):
    with pytest.raises(ValueError, match="no column 'x'.*header="):
        read("Station,12\nLat,45.2\nx,y\n1,2\n3,4\n").find("x")


def test_a_long_cell_is_no_obstacle_and_the_limit_of_csv_is_put_back(read):
    before = csv.field_size_limit()
    cell = "word\n" * 200_000
    assert read(f'x,note\n1,"{cell}"\n2,b\n')["x"] == [1, 2]
    assert csv.field_size_limit() == before


@pytest.mark.hosts
def test_too_long_a_line_is_refused_without_being_held(write):
    tracemalloc = pytest.importorskip("tracemalloc")  # PyPy has none.
    path = write("x,y\n1,2\n" + "," * (10 * MAX_LINE))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="line 3 is longer than the limit of 2,000,000"):
            read_csv(path)
        assert tracemalloc.get_traced_memory()[1] < 5 * MAX_LINE
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("run", ["-", "1", "0", " ", ".", "9", "1 ", ",000", "T", "$", "*"])
@pytest.mark.parametrize("start", ["", "1", "2024-01-01"])
def test_no_pattern_takes_quadratic_time(read, start, run):
    cell = start + run * (300_000 // len(run)) + "!"
    assert len(read(f"x;y\n{cell};1\na;2\n").kinds({"x": "labels"})) == 1


def test_missing_values_below_an_empty_line_are_not_the_header(read):
    assert dict(read("x,y\n\nNA,NA\n1,2\n3,4\n")) == {"x": [None, 1, 3], "y": [None, 2, 4]}
