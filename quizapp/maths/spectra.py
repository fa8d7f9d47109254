"""The discrete Fourier transform of four values, which is exact: it needs only powers of i."""

from typing import NamedTuple

from quizapp.maths.numbers import Vector, array, nested, ratio


def cosine(quarter_turns: int) -> int:
    return (1, 0, -1, 0)[quarter_turns % 4]


def sine(quarter_turns: int) -> int:
    return cosine(quarter_turns - 1)


class Spectrum(NamedTuple):
    real: Vector
    imaginary: Vector

    def conjugate(self) -> "Spectrum":
        return Spectrum(self.real, tuple([-value for value in self.imaginary]))

    def times(self, other: "Spectrum") -> "Spectrum":
        (a, b), (c, d) = array(self), array(other)
        return Spectrum(nested(a * c - b * d), nested(a * d + b * c))


def spectrum_of(signal: Vector) -> Spectrum:
    """X(m) = Σ x(n)·(−i)^(m·n), with NumPy's sign and scale."""
    a, b, c, d = signal
    return Spectrum((a + b + c + d, a - c, a - b + c - d, a - c), (0, d - b, 0, b - d))


def inverse_terms(spectrum: Spectrum, n: int) -> Vector:
    """The real part of X(m)·i^(m·n), for each m."""
    values = enumerate(zip(*spectrum, strict=True))
    return tuple(
        [real * cosine(m * n) - imaginary * sine(m * n) for m, (real, imaginary) in values]
    )


def signal_of(spectrum: Spectrum) -> Vector:
    """The real part of the inverse transform."""
    return tuple([ratio(sum(inverse_terms(spectrum, n)), 4) for n in range(4)])
