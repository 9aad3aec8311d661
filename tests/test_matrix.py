import ast
import copy
import random
from decimal import Decimal
from fractions import Fraction
from math import inf, nan

import pytest
from hypothesis import assume, given, strategies as st

from purelinreg import SingularMatrixError, matrix

from .shared import ROOT, near, peer


def squares(n):
    return st.lists(st.lists(st.integers(-9, 9), min_size=n, max_size=n), min_size=n, max_size=n)


def as_type(kind, A):
    return [[kind(value) for value in row] for row in A]


def laplace(A):
    minors = [[row[:j] + row[j + 1 :] for row in A[1:]] for j in range(len(A))]
    return sum((-1) ** j * A[0][j] * laplace(M) for j, M in enumerate(minors)) if A else 1


SQUARES = st.integers(1, 5).flatmap(squares)


@pytest.mark.parametrize("kind, error", [(Fraction, 0), (float, 1e-10), (Decimal, 1e-22)])
@given(SQUARES)
def test_a_times_its_inverse_is_the_identity(kind, error, A):
    assume(laplace(A))
    A = as_type(kind, A)
    for row, unit in zip(matrix.matmul(A, matrix.inverse(A)), matrix.identity(len(A))):
        assert all(type(a) is kind and abs(a - b) <= error for a, b in zip(row, unit))


@given(SQUARES)
def test_determinant_is_laplaces_expansion(A):
    assert matrix.determinant(as_type(Fraction, A)) == laplace(A)
    assert matrix.determinant(as_type(float, A)) == near(laplace(A), 1e-11)
    assert repr(matrix.determinant(A)) == repr(laplace(A))


def test_whole_numbers_get_exact_answers():
    A = [[100000001, 100000000], [100000000, 99999999]]
    assert (matrix.determinant([[6, 8], [5, 9]]), matrix.determinant(A)) == (14, -1)
    assert matrix.inverse(A) == [[-99999999, 100000000], [100000000, -100000001]]
    assert matrix.determinant([[10**200, 0], [0, 10**200]]) == 10**400


@given(SQUARES, st.lists(st.integers(-(10**30), 10**30), min_size=5, max_size=5))
def test_ints_solve_to_the_nearest_floats(A, b):
    assume(laplace(A))
    b = b[: len(A)]
    replaced = [[[*row[:j], v, *row[j + 1 :]] for row, v in zip(A, b)] for j in range(len(A))]
    assert matrix.solve(A, b) == [float(Fraction(laplace(M), laplace(A))) for M in replaced]


@pytest.mark.peers
def test_a_masked_value_is_not_read_as_zero():
    masked = peer("numpy").ma.array([[1.0, 2.0], [3.0, 4.0]], mask=[[0, 0], [0, 1]])
    for A in masked, list(masked), [list(row) for row in masked]:
        with pytest.raises(ValueError, match="A row 1, column 1 is None"):
            matrix.determinant(A)


def test_the_stub_lists_every_public_name():
    def functions(file):
        tree = ast.parse((ROOT / "purelinreg" / file).read_text(encoding="utf-8"))
        return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}

    assert {name for name in functions("matrix.py") if name[0] != "_"} == functions("matrix.pyi")


@given(SQUARES)
def test_solve_undoes_multiplication_and_leaves_its_input_alone(A):
    assume(laplace(A))
    x = [Fraction(k, 7) for k in range(len(A))]
    X, before = [[value, 1 - value] for value in x], copy.deepcopy(A)
    assert matrix.solve(A, matrix.matvec(A, x)) == x
    assert matrix.solve(A, matrix.matmul(A, X)) == X
    assert before == A


@given(SQUARES, st.lists(st.integers(), min_size=5, max_size=5))
def test_solve_exactly_gives_whole_numbers_over_the_determinant(A, b):
    b = b[: len(A)]
    if laplace(A) == 0:
        with pytest.raises(SingularMatrixError):
            matrix.solve_exactly(A, b)
    else:
        x, denominator = matrix.solve_exactly(A, b)
        assert denominator == laplace(A)
        assert matrix.matvec(A, x) == [value * denominator for value in b]
        inverse, _ = matrix.solve_exactly(A, matrix.identity(len(A)))
        assert matrix.matvec(inverse, b) == x


@given(squares(3), squares(3))
def test_transpose_reverses_a_product(A, B):
    turned = matrix.matmul(matrix.transpose(B), matrix.transpose(A))
    assert matrix.transpose(matrix.matmul(A, B)) == turned


@pytest.mark.parametrize("kind", [float, Fraction, Decimal])
def test_tenths_are_singular(kind):
    A = as_type(kind, [[".1", ".2", ".3"], [".4", ".5", ".6"], [".7", ".8", ".9"]])
    with pytest.raises(SingularMatrixError, match="singular"):
        matrix.solve(A, [1, 2, 3])
    assert matrix.determinant(A) == 0


def test_every_product_of_lower_rank_is_singular():
    rng = random.Random(0)
    for n in rng.choices(range(2, 8), k=500):
        thin = [[rng.gauss(0, 1) for _ in range(n - 1)] for _ in range(2 * n)]
        with pytest.raises(SingularMatrixError):
            matrix.inverse(matrix.matmul(thin[:n], matrix.transpose(thin[n:])))


@pytest.mark.parametrize(
    "A, b",
    [
        ([[1e-200, 0], [0, 1e200]], [1, 1]),
        ([[1e-20, 1], [1, 1]], [1, 2]),
        ([[2, 1e20], [1, 1]], [1e20, 2]),
        ([[1e150, 1e150], [1e-150, 2e-150]], [2e150, 3e-150]),
        ([[1e-150, 1e-150], [1e150, 2e150]], [2e-150, 3e150]),
        ([[1e-200, 1e200], [2e-200, 1e200]], [2, 3]),
        ([[1, 1], [1, 1 + 2**-40]], [2, 2 + 2**-40]),
    ],
)
def test_odd_scales_are_solved(A, b):
    (p, q), (r, s), (u, v) = as_type(Fraction, A + [b])
    cramer = [(u * s - q * v) / (p * s - q * r), (p * v - u * r) / (p * s - q * r)]
    assert matrix.solve(A, b) == near([float(x) for x in cramer], 1e-14)


def test_determinant_does_not_overflow_on_the_way():
    diagonal = [1e200, 1e200, 1e-200, 1e-200]
    assert matrix.determinant(
        [[d * v for v in row] for d, row in zip(diagonal, matrix.identity(4))]
    ) == near(1)


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (matrix.solve, ([[1, 2]], [1]), "must be square"),
        (matrix.solve, ([[1]], [1, 2]), "one row of b for each"),
        (matrix.solve, ([[1]], [inf]), "b row 0 is inf"),
        (matrix.solve, ([[1e-200]], [1e200]), "too large"),
        (matrix.solve, ([[1e200, 1e200], [1e-200, 2e-200]], [2e200, 3e-200]), "rescale"),
        (matrix.solve, ([[1e308, 1e308], [-1e308, 1e308]], [3e10, 1e10]), "rescale"),
        (matrix.solve_exactly, ([[1, 2]], [1]), "must be square"),
        (matrix.solve_exactly, ([[2, 1], [4, 6]], [[7], [18, 1]]), "ragged"),
        (matrix.solve_exactly, ([[0.5]], [1]), "only ints"),
        (matrix.solve, ([[Decimal(1)]], [0.5]), "one type"),
        (matrix.inverse, ([[1, 2], [3, nan]],), "A row 1, column 1 is nan"),
        (matrix.inverse, ([[Decimal("Infinity")]],), "A row 0, column 0 is Decimal"),
        (matrix.determinant, ([[1, "2"], [3, 4]],), "A row 0, column 1 is '2'"),
        (matrix.transpose, ([[1, 2], [3]],), "A row 1 has 1 entries"),
        (matrix.transpose, ([1, 2],), "list of one or more rows"),
        (matrix.transpose, ([],), "list of one or more rows"),
        (matrix.dot, ([1, 2], [3]), "has 2 entries and the other 1"),
        (matrix.determinant, ([[1e200, 0], [0, 1e200]],), "too large or small"),
        (matrix.determinant, ([[1e-200, 0], [0, 1e-200]],), "too large or small"),
        (matrix.solve, ([[1]], [10**400]), "too large or small"),
        (matrix.solve, ([[1]], frozendict({0: 5})), "b must be a list"),
        (matrix.transpose, ([frozendict({0: 5})],), "A row 0 must be a list"),
        (matrix.matmul, ([[1, 2]], [[1, 2]]), "2 columns"),
        (matrix.matvec, ([[1, 2]], [1, None]), "v row 1"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
