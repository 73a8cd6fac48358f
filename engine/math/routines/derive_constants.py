#!/usr/bin/env python3
"""Prints engine/math/routines/Constants.h. Needs mpmath. Pipe the output through clang-format.

Each polynomial minimises the largest relative error of the function that it is part of, by Remez's exchange on a
grid. Coefficients are rounded one at a time, lowest first, and the rest are fitted again to make up for it.
"""
from mpmath import atan, atanh, cos, exp, log, lu_solve, matrix, mp, mpf, pi, polyval, sin, sqrt

mp.prec = 200
GRID = 240


def rounded(value, bits):
    with mp.workprec(bits):
        return +value


def pieces(value, bits, count):
    """`count` numbers of `bits` bits whose sum is nearest to `value`."""
    first = rounded(value, bits)
    return [first] + (pieces(value - first, bits, count - 1) if count > 1 else [])


def minimax(points, count):
    """The `count` coefficients, lowest first, with the least weighted error at `points` of (x, target, weight)."""
    chosen = [(i + 1) * len(points) // (count + 2) for i in range(count + 1)]
    while True:
        rows = [[points[i][0] ** k for k in range(count)] + [(-1) ** j / points[i][2]] for j, i in enumerate(chosen)]
        *coefficients, level = lu_solve(matrix(rows), matrix([points[i][1] for i in chosen]))
        errors = [weight * (target - polyval(coefficients[::-1], x)) for x, target, weight in points]
        worst = max(range(len(points)), key=lambda i: abs(errors[i]))
        if abs(errors[worst]) <= abs(level) * 1.01:
            return coefficients
        # The worst point replaces the neighbour whose error has its sign, so that signs still alternate.
        chosen = sorted(chosen + [worst])
        at = chosen.index(worst)
        alike = [j for j in (at - 1, at + 1) if 0 <= j <= count + 1 and errors[chosen[j]] * errors[worst] > 0]
        del chosen[alike[0] if alike else (-1 if at == 0 else 0)]


def fit(target, weight, low, high, count, bits):
    nodes = [(low + high) / 2 - (high - low) / 2 * cos(pi * (i + 0.5) / GRID) for i in range(GRID)]
    points = [(x, target(x), abs(weight(x))) for x in nodes]
    coefficients = []
    for left in range(count, 0, -1):
        coefficients.append(rounded(minimax(points, left)[0], bits))
        points = [(x, (value - coefficients[-1]) / x, scale * abs(x)) for x, value, scale in points]
    return coefficients


def log_ratio(z):
    """log((2 + t) / (2 - t)) / t, where z = t^2."""
    return 2 * atanh(sqrt(z) / 2) / sqrt(z)


def sinc(z):
    return sin(sqrt(z)) / sqrt(z)


def constants(bits):
    """Yields (name, comment, values) for a type with that many bits of precision."""
    single = bits == 24
    exp_limit, log_limit, quarter = log(2) / 2 * 1.001, (2 * (sqrt(2) - 1) / (sqrt(2) + 1)) ** 2, (pi / 4 * 1.01) ** 2

    def sine(limit, count):
        return fit(lambda z: (sinc(z) - 1) / z, lambda z: z / sinc(z), 0, limit, count, bits)

    short_ln2 = rounded(log(2), bits - (9 if single else 12))
    yield "ln2", "The first part is short enough for its product with an exponent to be exact.", \
        [short_ln2, rounded(log(2) - short_ln2, bits)]
    yield "log10OfE", "", pieces(1 / log(10), bits, 2)
    yield "halfPi", "", pieces(pi / 2, bits, 3)
    with mp.workprec(1400):
        scale = mpf(2) ** (80 if single else 512)
        inverse_pi = pieces(scale / pi, bits, 8 if single else 22)
    yield "inversePiScale", "Keeps the last parts of 1 / pi from underflowing.", [scale]
    yield "scaledInversePi", "", inverse_pi
    yield "exp", "e^r = 1 + r + r^2 / 2 + r^3 P(r), for |r| <= ln 2 / 2.", \
        fit(lambda r: (exp(r) - 1 - r - r * r / 2) / r**3, lambda r: r**3 / (exp(r) - 1),
            -exp_limit, exp_limit, 4 if single else 10, bits)
    yield "log", "log((2 + t) / (2 - t)) = t + t^3 P(t^2), for |t| <= 0.344.", \
        fit(lambda z: (log_ratio(z) - 1) / z, lambda z: z, 0, log_limit, 3 if single else 7, bits)
    yield "twelfth", "", pieces(mpf(1) / 12, bits, 2)
    yield "eightieth", "", pieces(mpf(1) / 80, bits, 2)
    yield "preciseLog", "The same = t + t^3 / 12 + t^5 / 80 + t^7 P(t^2).", \
        fit(lambda z: (log_ratio(z) - 1 - z / 12 - z * z / 80) / z**3, lambda z: z**3,
            0, log_limit, 3 if single else 8, bits)
    yield "sine", "sin r = r + r^3 P(r^2), for |r| <= pi / 4.", sine(quarter, 3 if single else 6)
    yield "cosine", "cos r = 1 - r^2 / 2 + r^4 P(r^2), for |r| <= pi / 4.", \
        fit(lambda z: (cos(sqrt(z)) - 1 + z / 2) / z**2, lambda z: z * z / cos(sqrt(z)),
            0, quarter, 3 if single else 6, bits)
    yield "arctangent", "atan t = t + t^3 P(t^2), for |t| <= 1.", \
        fit(lambda z: (atan(sqrt(z)) / sqrt(z) - 1) / z, lambda z: z, 0, mpf(1), 9 if single else 20, bits)
    if single:
        yield "wideSine", "sin r = r + r^3 P(r^2), for |r| <= pi / 2.", sine((pi / 2 * 1.004) ** 2, 4)
        yield "directLog", "log(1 + f) = f + f^2 P(f), for 1 + f between the roots of 1/2 and 2.", \
            fit(lambda f: (log(1 + f) - f) / f**2, lambda f: f * f / log(1 + f), sqrt(0.5) - 1, sqrt(2) - 1, 8, bits)


def literal(value, suffix):
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{suffix}"


def main():
    print("""// Printed by derive_constants.py. A polynomial P is listed lowest power first; it is a minimax fit of
// the relative error, by Remez's exchange. Any other list is a constant in parts, largest first.
#pragma once

namespace lanework::routines {

template <typename Real>
struct Constants;""")
    for name, bits, suffix in ("float", 24, "F"), ("double", 53, ""):
        print(f"\ntemplate <>\nstruct Constants<{name}> {{")
        for member, comment, values in constants(bits):
            if comment:
                print(f"  /// {comment}")
            listed = ", ".join(literal(value, suffix) for value in values)
            print(f"  static constexpr {name} {member}" + (f"[] = {{{listed}}};" if values[1:] else f" = {listed};"))
        print("};")
    print("\n} // namespace lanework::routines")


if __name__ == "__main__":
    main()
