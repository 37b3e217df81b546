#!/usr/bin/env python3
"""Prints coefficients.hpp: minimax polynomials, and constants split into parts. Needs mpmath.

    ./fit.py | clang-format-22 --assume-filename=coefficients.hpp > coefficients.hpp
"""
from collections import namedtuple

from mpmath import (
    asin,
    atan,
    atanh,
    cbrt,
    cos,
    erf,
    erfc,
    exp,
    expm1,
    log,
    log1p,
    lu_solve,
    matrix,
    mp,
    mpf,
    pi,
    polyval,
    sin,
    sqrt,
    workprec,
)

mp.dps = 60
BITS = {"float": 24, "double": 53}

# A polynomial P for f on [low, high] that minimises the largest of |P - f| * weight, which is the relative
# error of the finished function. terms and high are pairs for float and double; None leaves a type out.
Fit = namedtuple("Fit", "name meaning terms low high f weight")

LN2 = log(2)
HALF_LN2 = LN2 / 2 * 1.001  # The margins cover the rounding of a reduction's quotient.
QUARTER_PI2 = (pi / 4 * 1.01) ** 2
ATANH2 = (3 - 2 * sqrt(2)) ** 2


def exponential(name, base, ln, terms=(5, 11)):
    limit = HALF_LN2 / ln
    return Fit(name, f"{base}^r = 1 + r P(r)", terms, -limit, (limit,) * 2,
               lambda r: expm1(r * ln) / r, lambda r: abs(r) / exp(r * ln))


def odd(name, meaning, terms, high, f):
    """f(x) = x + x z P(z), where z is the square of x."""
    return Fit(name, meaning, terms, 0, (high,) * 2,
               lambda z: (f(sqrt(z)) / sqrt(z) - 1) / z, lambda z: z * sqrt(z) / f(sqrt(z)))


def scaled_erfc(q):
    x = 4 * (1 + q) / (1 - q)
    return erfc(x) * exp(x * x) * (1 + 2 * x)


FITS = [
    exponential("exp", "e", 1),
    exponential("exp2", "2", LN2),
    exponential("exp10", "10", log(10), (6, 11)),
    Fit("expm1", "e^r = 1 + r + r^2 P(r)", (5, 11), -HALF_LN2, (HALF_LN2,) * 2,
        lambda r: (expm1(r) - r) / r**2, lambda r: r**2 / abs(expm1(r))),
    Fit("log1p", "log(1 + f) = f + f^2 P(f)", (8, None), sqrt(0.5) - 1, (sqrt(2) - 1,) * 2,
        lambda f: (log1p(f) - f) / f**2, lambda f: f**2 / abs(log1p(f))),
    odd("atanh", "atanh(s) = s + s^3 P(s^2)", (None, 7), ATANH2, atanh),
    Fit("atanh_tail", "atanh(s) = s + s^3 / 3 + s^5 P(s^2)", (3, 7), 0, (ATANH2,) * 2,
        lambda z: (atanh(sqrt(z)) / sqrt(z) - 1 - z / 3) / z**2, lambda z: z**2),
    odd("sin", "sin(r) = r + r^3 P(r^2)", (3, 6), QUARTER_PI2, sin),
    Fit("cos", "cos(r) = 1 + r^2 P(r^2)", (4, 6), 0, (QUARTER_PI2,) * 2,
        lambda z: (cos(sqrt(z)) - 1) / z, lambda z: z / cos(sqrt(z))),
    odd("atan", "atan(t) = t + t^3 P(t^2)", (8, 20), 1, atan),
    odd("asin", "asin(s) = s + s^3 P(s^2)", (5, 12), 0.25, asin),
    Fit("erf_near", "erf(x) = x + x P(x^2) up to 1", (6, 12), 0, (1, 1),
        lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda z: sqrt(z) / erf(sqrt(z))),
    Fit("erf_far", "erf(1 + u) = 1 - 2^P(u)", (7, 17), 0, (3, 5),
        lambda u: log(erfc(1 + u), 2), lambda u: erfc(1 + u) / erf(1 + u)),
    Fit("erfc", "erfc(x) = (1 + P(q)) e^(-x^2) / (1 + 2x), where q = (x - 4) / (x + 4)", (10, 23), -1,
        (0.45, 0.75), lambda q: scaled_erfc(q) - 1, lambda q: 1 / scaled_erfc(q)),
    Fit("cbrt", "cbrt(1 + f) = P(f), roughly", (4, 5), sqrt(0.5) - 1, (sqrt(2) - 1,) * 2,
        lambda f: cbrt(1 + f), lambda f: 1 / cbrt(1 + f)),
]

# Each part is what the parts before it leave of the constant.
SPLITS = [("ln_2", LN2, 2), ("log2_e", 1 / LN2, 2), ("log10_2", log(2, 10), 2), ("log10_e", 1 / log(10), 2),
          ("third", mpf(1) / 3, 2), ("half_pi", pi / 2, 3)]


def remez(terms, low, high, f, weight, points=800):
    """The exchange algorithm on a fixed grid. Returns the coefficients, lowest first, and their error."""
    grid = [low + (high - low) * (1 - cos(pi * (i + 0.37) / points)) / 2 for i in range(points)]
    values, weights = [f(x) for x in grid], [weight(x) for x in grid]
    nodes = [int((i + 0.7) * points / (terms + 1.2)) for i in range(terms + 1)]
    for _ in range(40):
        rows = [[grid[n] ** k for k in range(terms)] + [(-1) ** i / weights[n]] for i, n in enumerate(nodes)]
        *coefficients, level = lu_solve(matrix(rows), matrix([values[n] for n in nodes]))
        errors = [(polyval(coefficients[::-1], x) - y) * w for x, y, w in zip(grid, values, weights)]
        worst = max(map(abs, errors))
        if worst < abs(level) * 1.01:
            return coefficients, worst
        nodes = []  # The peak of each run of one sign.
        for i, error in enumerate(errors):
            if not nodes or (error > 0) != (errors[nodes[-1]] > 0):
                nodes.append(i)
            elif abs(error) > abs(errors[nodes[-1]]):
                nodes[-1] = i
        while len(nodes) > terms + 1:
            nodes.pop(0 if abs(errors[nodes[0]]) < abs(errors[nodes[-1]]) else -1)
    raise ArithmeticError("the exchange did not converge")


def rounded(value, kind):
    with workprec(BITS[kind]):
        return +value


def array(name, values, kind):
    digits = 9 if kind == "float" else 17
    literals = (f"{float(rounded(v, kind)):.{digits - 1}e}" + "F" * (kind == "float") for v in values)
    return f"static constexpr {kind} {name}[] = {{{', '.join(literals)}}};"


def main():
    print("// Written by fit.py. Polynomials start with their constant term; errors are in units of epsilon / 2.")
    print("#pragma once\n\nnamespace falx::cpu_math {\n\ntemplate <class T> struct coefficients;")
    for index, kind in enumerate(BITS):
        print(f"\ntemplate <> struct coefficients<{kind}> {{")
        for name, rest, count in SPLITS:
            parts = []
            for _ in range(count):
                parts.append(rounded(rest - sum(parts), kind))
            print(array(name, parts, kind))
        for fit in FITS:
            if fit.terms[index]:
                coefficients, error = remez(fit.terms[index], mpf(fit.low), mpf(fit.high[index]), fit.f, fit.weight)
                print(f"/// {fit.meaning}; error {float(error * 2 ** BITS[kind]):.2g}.")
                print(array(fit.name, coefficients, kind))
        print("};")
    print("\n} // namespace falx::cpu_math")


main()
