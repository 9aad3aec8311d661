"""What read_csv returns, as a mapping and on display."""

import pytest

from purelinreg import lm, read_csv


def test_it_does_not_change_with_the_file(write):
    path = write("x,y\n1,2\n3,4\n")
    table = read_csv(path)
    path.unlink()
    assert dict(table) == {"x": [1, 3], "y": [2, 4]}
    assert lm("y ~ x", table).predict(table) == [2, 4]
    assert "2 rows" in repr(table)


def test_a_fault_is_still_named_once_the_file_is_gone(write):
    path = write("x,y\n1,2\n3,4\nlost,5\n")
    table = read_csv(path)
    path.unlink()
    with pytest.raises(ValueError, match="line 4, column 'x' is 'lost'"):
        table["x"]


def test_an_unnamed_first_column_is_used_only_when_asked_for(read):
    table = read(",x,y\n1,1,3\n2,4,9\n3,2,5\n4,0,1\n")
    assert table["V1"] == [1, 2, 3, 4]
    assert lm("y ~ .", table).feature_names == lm("y ~ .", dict(table)).feature_names == ["x"]
    assert lm("y ~ . + V1", table).feature_names == ["x", "V1"]
    assert dict(read(",V1,V2\na,1,2\nb,3,4\n")) == {"V1": [1, 3], "V2": [2, 4]}


def test_a_name_is_found_with_or_without_the_sign_of_a_comment(read):
    assert read("# x,y\n1,2\n")["# x"] == read("#x,y\n1,2\n")["x"] == [1]


def test_it_shows_its_size_and_first_rows(read):
    size, *lines = repr(read("x,town\n" + "1.50,Oslo\n" * 1200)).splitlines()
    assert size.endswith("f.csv: 1,200 rows x 2 columns")
    assert lines == ["   x  town"] + ["1.50  Oslo"] * 5


def test_a_wide_or_empty_table_is_shown_briefly(read):
    assert len(repr(read(",".join(["name" * 50] * 500) + "\n"))) < 600


def test_text_stays_text_and_a_fault_is_no_obstacle(read):
    table = read("<b>\x1b,y\n1,2\n<script>&,3\nTotal,5\n")
    with pytest.raises(ValueError):
        table["y"]
    assert "\x1b" not in repr(table)
    html = table._repr_html_()
    assert "<th>&lt;b&gt;\\x1b</th>" in html and "<td>&lt;script&gt;&amp;</td>" in html


def test_dir_offers_only_the_methods_of_a_mapping(read):
    public = [name for name in dir(read("x\n1\n")) if not name.startswith("_")]
    assert public == ["get", "items", "keys", "values"]
