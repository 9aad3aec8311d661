import pytest
from hypothesis import given, strategies as st

from purelinreg import lm, read_csv
from purelinreg.formula.in_memory import InMemory
from purelinreg.formula.parse import parse_formula, term_label

DATA = {"y": [1, 3, 2, 7, 5], "x": [0.5, 2.0, 0.0, -1.5, 3.0], "n": [1, 0, 4, 2, 9]}
DATA |= {"g": list("ababb"), "weight(kg)": [1] * 5}
PIECES = ["x", "n", "g", "y", ".", "pi", "0", "1", "2", "30", ".5", "1e300", '"a"', "`x`", "ref"]
PIECES += [*"+-*/:^()~,=<` &|!", "**", "==", "I(", "log(", "exp(", "factor(", "poly("]
ARITHMETIC = st.recursive(
    st.sampled_from(["x", "n", "pi", "0", "2", "30", "0.1", "1e300", "1e-300"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from([*"+-*/^<&|"]), inner)
        | st.builds(
            "{}({})".format, st.sampled_from(["", "-", "!", "log", "exp", "sin", "abs"]), inner
        )
    ),
    max_leaves=8,
)


def labels(text, data=DATA):
    return [term_label(term) for term in parse_formula(text, InMemory(data)).terms]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "y ~ "]))
def test_any_text_gives_a_formula_or_a_short_value_error(text, start):
    try:
        labels(start + text)
    except ValueError as error:
        assert len(str(error)) < 1500


@given(ARITHMETIC)
def test_a_label_reads_back_as_the_same_tree(text):
    try:
        formula = parse_formula(f"y ~ I({text})", InMemory(DATA))
    except ValueError:
        return
    assert parse_formula(f"y ~ {formula.predictors[0].label}", InMemory(DATA)) == formula


@given(ARITHMETIC, st.sampled_from([1, 10**400]))
def test_any_arithmetic_gives_a_fit_or_a_value_error(text, scale):
    try:
        lm(f"y ~ I({text})", DATA | {"n": [n * scale for n in DATA["n"]]})
    except ValueError as error:
        assert "math" not in str(error)


@pytest.mark.parametrize(
    "right, message",
    [
        ("x > 2", r"at '>'.*inside I\(\)"),
        ("(x + 1) * n", r"at '1'.*inside I\(\)"),
        ("(x)^2", r"I\(x\^2\)"),
        ("x)", r"has no \("),
        ("(x - x):n", "leave no term"),
        ("I(2 * pi)", "same in every row"),
        ("I(1 < x < 2)", "two things at a time"),
        ("I(x = 2)", "write =="),
        ("I(x + 'a')", "comparing with a column"),
        ("I('a' == 'b')", "comparing with a column"),
        ("I(g == 'a)", "never closed"),
        ("I(g == a)", 'takes "quotes"'),
        ("I(x > 0 && n > 0)", "a single &"),
        ("poly(x, 2)^2", r"I\(x\^2\)"),
        ("log(x, 2)", "at ','.*one value"),
        ("I(log(z)^3)", "at 'z'.*no column 'z'"),
        ("log(factor(g))", "a term of its own"),
        ("factor(g, 'b')", 'ref="b"'),
        ("poly(x)", r"write poly\(x, 3\)"),
        ("poly(x, 2, raw=FALSE)", "always raw"),
        ("weight(kg)", r"did you mean `weight\(kg\)`"),
        ("I(((x^30)^30)^30)", "from 1 to 30"),
        ("I(x^16 * n^15)", "from 1 to 30"),
        ("poly(x^2, 16)", "from 1 to 30"),
        ("I(x * 9^9^9)", "600 digits"),
        ("I((x * 1e300)^30)", "600 digits"),
        ("I(x * 1e999999999)", "exponents are limited"),
        pytest.param("I(x * " + "9" * 5000 + ")", "at most 50", id="digits"),
        pytest.param("(" * 5000 + "x", "limit is 50", id="brackets"),
        pytest.param("log(" * 5000 + "x", "limit is 50", id="calls"),
        pytest.param("I(" + "-" * 5000 + "x)", "limit is 50", id="signs"),
        pytest.param("I(" + "x + " * 5000 + "x)", "limit is 50", id="sum"),
        pytest.param("x + " * 11_000 + "x", "limit is 20,000", id="tokens"),
        pytest.param("x" * 300_000, "limit is 200,000", id="length"),
        pytest.param("z" * 100_000, "no column 'zzz", id="name"),
        pytest.param(
            "(poly(x, 9) + poly(n, 9) + g)^9 + " * 300 + "x", "1,000,000 steps", id="expansion"
        ),
    ],
)
def test_an_error_is_short_and_gives_the_cause(right, message):
    with pytest.raises(ValueError, match=message) as error:
        labels("y ~ " + right)
    assert len(str(error.value)) < 400


def test_a_thousand_columns_can_be_listed():
    names = [f"{'a_long_name_' * 10}{j}" for j in range(1000)]
    assert labels("y ~ " + " + ".join(names), dict.fromkeys(["y", *names], ())) == names


def test_a_long_name_in_another_script_needs_backticks_only_for_its_signs():
    plain = "満足度" * 100
    data = dict.fromkeys(["y", plain, plain + "(1-5)"], ())
    assert labels("y ~ .", data) == [plain, f"`{plain}(1-5)`"]


def test_poly_of_arithmetic():
    assert labels("y ~ poly(x - 1700000000, 2)") == ["I(x - 1.7e+09)", "I((x - 1.7e+09)^2)"]
    assert labels("y ~ poly(log(x), 2):g") == ["log(x):g", "I(log(x)^2):g"]


def test_a_column_comes_before_a_constant_a_function_or_arithmetic():
    data = {"y": [2, 12], "pi": [1, 2], "log": [1, 3], "1/log": [0, 1]}
    assert lm("y ~ 0 + I(pi * log)", data).coef_ == [2]
    assert lm("y ~ 1", data, weights="1/log").intercept == 12


def test_a_files_column_pi_in_capitals_is_not_taken_for_the_number(tmp_path):
    (tmp_path / "a.csv").write_text("y,PI\n2,1\n4,2\n")
    table = read_csv(tmp_path / "a.csv")
    assert lm("y ~ pi + PI", table).coef_ == [2]
    with pytest.raises(ValueError, match="`pi` for the column"):
        lm("y ~ sin(2 * pi * y)", table)
