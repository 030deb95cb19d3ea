"""Every drill's answers, re-derived with SymPy from the wording of its question alone.

It shares no code with the drills, so that one slip cannot be in both. Each kind's function maps the parts of the
answer to their value or, where many values are right, to a test of the whole answer. The asserts are what the
question claims about its givens.
"""

from types import SimpleNamespace

from sympy import Matrix, Rational, diag, eye, ones, sqrt, symbols


def agrees(kind, level, given, answer):
    expected = globals()[kind.replace("-", "_")](level, **_parse_all(given))
    found = _parse_all(answer)
    return expected.keys() == found.keys() and all(
        right(SimpleNamespace(**found)) if callable(right) else right == found[name] for name, right in expected.items()
    )


def _parse_all(values):
    return {name: _parse(value) for name, value in values.items()}


def _parse(value):
    if isinstance(value, list):
        return Matrix([list(map(Rational, row)) if isinstance(row, list) else [Rational(row)] for row in value])
    return value if isinstance(value, bool) else Rational(value)


def _squares(A):
    return sum(entry**2 for entry in A)


def _with_intercept(X):
    return ones(X.rows, 1).row_join(X)


def _centred(X):
    return X - ones(X.rows) * X / X.rows


def _covariance(X):
    return _centred(X).T * _centred(X) / (X.rows - 1)


def _fit(X, y):
    return (X.T * X).solve(X.T * y)


def _unknowns(count):
    return Matrix(symbols(f"t:{count}"))


def _gradient(cost, theta):
    return Matrix([cost.diff(entry) for entry in theta])


def _root(linear, unknowns):
    """Where linear expressions all vanish; an error unless that is one point."""
    return linear.jacobian(unknowns).solve(-linear.xreplace(dict.fromkeys(unknowns, 0)))


def _eigenvalues(A):
    return A.charpoly().real_roots()[::-1]


def _condition(symmetric):
    largest, *_, smallest = _eigenvalues(symmetric)
    assert smallest > 0
    return largest / smallest


def _is_null(A, v):
    return not v.is_zero_matrix and (A * v).is_zero_matrix


def _parallel(u, v):
    return _squares(u) > 0 and _squares(v) > 0 and u.dot(v) ** 2 == _squares(u) * _squares(v)


def gram_matrix(level, X=None, x=None, y=None, features=None):
    if level > 1:
        X = _with_intercept(x if level == 2 else features)
    return {"gram": X.T * X} | ({"moment": X.T * y} if level == 2 else {})


def singularity(level, A, X=None):
    assert level < 3 or A == X.T * X
    if det := A.det():
        return {"singular": False, "det": det}
    return {"singular": True, "det": 0, "null_vector": lambda a: _is_null(A, a.null_vector)}


def rank(level, A):
    assert level < 3 or len(set(map(tuple, A.tolist()))) < A.rows
    return {"rank": A.rank()}


def projection(level, x, w=None, W=None):
    assert level > 1 or _squares(w) == 1
    basis = W if level == 3 else w
    return {"projection": basis * _fit(basis, x)}


def cost(level, e=None, X=None, y=None, theta=None):
    if level > 1:
        e = y - X * (theta if level == 2 else _fit(X, y))
    return {"cost": _squares(e) / (2 * e.rows)}


def normal_equation(level, X, y):
    assert set(X[:, 0]) == {1}
    return {"theta": _fit(X, y)}


def residual_orthogonality(level, X=None, y=None, theta=None, x=None, known=None):
    if level == 1:
        return {"optimal": theta == _fit(X, y), "balance": X.T * (y - X * theta)}
    X = x if level == 2 else _with_intercept(x)
    unknowns = _unknowns(x.rows - known.rows)
    missing = _root(X.T * known.col_join(unknowns), unknowns)
    return {"missing": missing[0] if level == 2 else missing}


def no_intercept(level, x, y):
    line = _with_intercept(x)
    assert line * _fit(line, y) == y
    (slope,) = _fit(x, y)
    e = y - slope * x
    return {"slope": slope} | {1: {}, 2: {"residuals": e}, 3: {"error": _squares(e)}}[level]


def gradient_step(level, X=None, y=None, theta=None, rate=None, G=None, m=None):
    if level == 3:  # a step multiplies the error by I − αG/m, whose lowest eigenvalue reaches −1 here
        return {"limit": 2 / _eigenvalues(G / m)[0]}
    t = _unknowns(X.cols)
    gradient = _gradient(_squares(X * t - y) / (2 * X.rows), t).xreplace(dict(zip(t, theta, strict=True)))
    return {"gradient": gradient} if level == 1 else {"updated": theta - rate * gradient}


def multicollinearity(level, X, theta=None):
    if level == 3:
        return {"other": lambda a: a.other != theta and X * a.other == X * theta}
    return {"z": lambda a: _is_null(X, a.z)}


def ridge(level, y, penalty, x=None, X=None):
    X = x if level == 1 else X
    t = _unknowns(X.cols)
    theta = _root(_gradient(_squares(y - X * t) + penalty * _squares(t[1:] if level == 3 else t), t), t)
    return {"theta": theta[0] if level == 1 else theta}


def pseudoinverse(level, A, y=None):
    if level == 3:
        assert A.row_join(y).rank() == A.rank() < A.cols
        return {"theta": A.pinv() * y}
    assert A.rank() == 1
    return {"pseudoinverse": A.pinv()}


def qr(level, X=None, Q=None, R=None, y=None):
    if level == 1:
        return {"q": lambda a: _squares(a.q) == 1, "r": lambda a: a.r * a.q == X[:, 0]}
    if level == 2:
        return {"Q": lambda a: eye(2) == a.Q.T * a.Q, "R": lambda a: a.R.is_upper and X == a.Q * a.R}
    assert eye(2) == Q.T * Q and R.is_upper
    return {"theta": _fit(Q * R, y)}


def condition_number(level, singular_values=None, G=None, X=None, factor=None):
    if level == 1:
        X = diag(*singular_values)
        return {"of_X": sqrt(_condition(X.T * X)), "of_gram": _condition(X.T * X)}
    if level == 2:
        return {"of_gram": _condition(G)}
    scaled = X * diag(1, factor)
    return {"before": _condition(X.T * X), "after": _condition(scaled.T * scaled)}


def covariance(level, X):
    assert level > 1 or _centred(X) == X
    return {"S": _covariance(X)}


def correlation(level, S=None, x=None, y=None, scales=None, shifts=None):
    if level == 2:
        S = _covariance(x.row_join(y))
    if level == 3:  # shifts move only the mean
        S = diag(*scales) * S * diag(*scales)
    assert S.is_symmetric() and S[0, 0] > 0 and S.det() >= 0
    return {"r": S[0, 1] / sqrt(S[0, 0] * S[1, 1])} | ({"covariance": S[0, 1]} if level == 3 else {})


def top_eigenvector(level, A, known=None):
    top, *lower = _eigenvalues(A)
    assert top not in lower and (level < 3 or known in lower)
    return {"eigenvalue": top, "vector": lambda a: _is_null(A - top * eye(A.rows), a.vector)}


def pca(level, X):
    assert level > 1 or _centred(X) == X
    S = _covariance(X)
    top, *lower = _eigenvalues(S)
    assert top not in lower
    parts = {"variance": top, "direction": lambda a: _is_null(S - top * eye(S.rows), a.direction)}
    return parts | ({"scores": lambda a: _parallel(a.scores, _centred(X) * a.direction)} if level == 3 else {})


def explained_variance(level, eigenvalues, k=None, percent=None):
    ordered = sorted(eigenvalues, reverse=True)
    shares = [sum(ordered[:count]) / sum(ordered) for count in range(len(ordered) + 1)]
    if level == 1:
        return {"share": shares[k]}
    if level == 2:
        count = next(count for count, share in enumerate(shares) if 100 * share >= percent)
    else:
        count = len([value for value in ordered if value > sum(ordered) / len(ordered)])
    return {"count": count, "share": shares[count]}


def reconstruction_error(level, x=None, X=None, w=None, eigenvalues=None, n=None, k=None):
    if level == 3:
        return {"error": (n - 1) * sum(sorted(eigenvalues, reverse=True)[k:])}
    assert _squares(w) == 1 and (level == 1 or _centred(X) == X)
    points = x.T if level == 1 else X
    return {"error": _squares(points - points * w * w.T)}
