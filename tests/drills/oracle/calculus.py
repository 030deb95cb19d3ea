from sympy import Matrix, Rational, exp, log, sign, sqrt, symbols

from tests.drills.oracle.algebra import gradient_of, jacobian, root, squares

x, y, multiplier = symbols("x y multiplier")
XY = Matrix([x, y])


def _in_x(coefficients):
    return sum(coefficient * x**power for power, coefficient in enumerate(reversed(list(coefficients))))


def _in_two(terms, first=x, second=y):
    return sum(coefficient * first**i * second**j for coefficient, i, j in terms.tolist())


def _composed(inner, power=None, is_log=False, is_exp=False):
    return log(inner) if is_log else exp(inner) if is_exp else inner**power


def _at(expression, point):
    return expression.xreplace({x: point[0], y: point[1]})


def _second_derivatives(f):
    return jacobian(gradient_of(f, XY), XY)


def _shape(H):
    """1, 0 or -1 as the eigenvalues are positive, mixed or negative."""
    centre, radius = H.trace() / 2, sqrt((H[0, 0] - H[1, 1]) ** 2 / 4 + H[0, 1] ** 2)
    assert centre**2 != radius**2
    return sign(centre) if centre**2 > radius**2 else 0


def chain_rule(level, at, inner=None, factor=(1,), terms=None, u=None, v=None, **outer):
    f = _in_two(terms, _in_x(u), _in_x(v)) if level == 3 else _in_x(factor) * _composed(_in_x(inner), **outer)
    return {"slope": gradient_of(f, [x])[0].xreplace({x: at})}


def gradient(level, point, terms=None, inner=None, direction=None, **outer):
    f = _composed(_in_two(inner), **outer) if level == 2 else _in_two(terms)
    if level < 3:
        return {"gradient": _at(gradient_of(f, XY), point)}
    walked = _at(f, point + x * direction / direction.norm())
    return {"slope": gradient_of(walked, [x])[0].xreplace({x: 0})}


def hessian(level, terms, point=None, is_minimum=None):
    f = _in_two(terms)
    slopes, H = gradient_of(f, XY), _second_derivatives(f)
    if level == 1:
        return {"hessian": _at(H, point)}
    if level == 2:
        assert _at(slopes, point).is_zero_matrix
        return {"det": _at(H, point).det(), "shape": _shape(_at(H, point))}
    [height] = root(slopes[1:, :], Matrix([y]))
    stationary = [Matrix([at, height.subs(x, at)]) for at in slopes[0].subs(y, height).as_poly(x).real_roots()]
    [extremum] = [each for each in stationary if _shape(_at(H, each)) == (1 if is_minimum else -1)]
    return {"extremum": extremum}


def matrix_gradient(level, A, b, x, is_halved):
    assert (A == A.T) == (level == 1)
    scale = Rational(1, 2) if is_halved else 1
    f = (scale * squares(A * XY - b) if level == 3 else scale * XY.dot(A * XY) + b.dot(XY)).as_poly(*XY)
    return {"gradient": Matrix([f.diff(name)(*x) for name in XY])}


def newton_step(level, start, coefficients=None, terms=None):
    if level == 3:
        f = _in_two(terms)
        H = _at(_second_derivatives(f), start)
        assert _shape(H) == 1
        landing = start - H.solve(_at(gradient_of(f, XY), start))
        assert _at(f, landing) < _at(f, start)
        return {"landing": landing}
    f = _in_x(coefficients).as_poly(x)
    target = f if level == 1 else f.diff(x)
    landing = start - target(start) / target.diff(x)(start)
    assert abs(f(landing)) < abs(f(start)) if level == 1 else f(landing) < f(start)
    return {"landing": landing}


def lagrange(level, weights=None, centre=(0, 0), normal=None, bound=None, **circle):
    if level == 2:
        slopes, radius = circle["slopes"], sqrt(circle["radius_squared"])
        f, slack = slopes.dot(XY), squares(XY) - radius**2
        point = slopes * (radius / slopes.norm()) * (1 if circle["is_maximum"] else -1)  # by Cauchy-Schwarz
    else:
        f, slack = weights[0] * (x - centre[0]) ** 2 + weights[1] * (y - centre[1]) ** 2, normal.dot(XY) - bound
        point = Matrix(centre)
        if level == 1 or _at(slack, point) < 0:
            point = root(Matrix([slack, gradient_of(f, XY).dot([normal[1], -normal[0]])]), XY)
    balance = _at(gradient_of(f - multiplier * slack, XY), point)
    [value] = root(balance[:1, :], Matrix([multiplier]))
    assert balance.xreplace({multiplier: value}).is_zero_matrix
    return {"point": point, "multiplier": value}
