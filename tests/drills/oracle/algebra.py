"""What several derivations share."""

from functools import cache

from sympy import QQ, Matrix, ones, ring, symbols


def squares(A):
    return sum(entry**2 for entry in A)


def with_intercept(X):
    return ones(X.rows, 1).row_join(X)


def centred(X):
    return X - ones(X.rows) * X / X.rows


def sample_covariance(X):
    return centred(X).T * centred(X) / (X.rows - 1)


def fit(X, y):
    return (X.T * X).solve(X.T * y)


def new_unknowns(count):
    return Matrix(symbols(f"t:{count}"))


@cache
def _polynomials_in(unknowns):
    return ring(unknowns, QQ)[0]


def gradient_of(cost, theta):
    """SymPy differentiates a polynomial many times faster in a ring than as an expression."""
    polynomials = _polynomials_in(tuple(theta))
    try:
        polynomial = polynomials.from_expr(cost)
    except ValueError:
        return Matrix([cost.diff(entry) for entry in theta])
    return Matrix([polynomial.diff(entry).as_expr() for entry in polynomials.gens])


def jacobian(functions, unknowns):
    return Matrix([list(gradient_of(function, unknowns)) for function in functions])


def root(linear, unknowns):
    """Where linear expressions all vanish; an error unless that is one point."""
    return jacobian(linear, unknowns).solve(-linear.xreplace(dict.fromkeys(unknowns, 0)))


def spectrum(A):
    return A.charpoly().real_roots()[::-1]


def condition(symmetric):
    largest, *_, smallest = spectrum(symmetric)
    assert smallest > 0
    return largest / smallest


def is_null(A, v):
    return not v.is_zero_matrix and (A * v).is_zero_matrix


def parallel(u, v):
    return squares(u) > 0 and squares(v) > 0 and u.dot(v) ** 2 == squares(u) * squares(v)
