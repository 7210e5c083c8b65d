"""Writes math/generated: the constants and polynomials of the math library. Needs mpmath."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp

from remez import Function, Real, shortest_fit

mp.prec = 200
NOTICE = "// Written by tools/coefficients.py. Do not edit.\n"
ERFC_CENTRE = 3


@dataclass(frozen=True)
class Format:
    """A floating-point type, and the integer types of its width."""

    real: str
    signed_word: str
    width: int
    fraction_bits: int
    trig_limit_bits: int  # Angles below two to this power are reduced in floating point.
    erfc_limit: float  # From here on, erfc is zero.

    @property
    def exponent_bits(self) -> int:
        return self.width - 1 - self.fraction_bits

    def literal(self, value: Real) -> str:
        """The shortest decimal for the nearest number of this type."""
        precision = self.fraction_bits + 1
        nearest = rounded(value, precision)
        texts = (repr(float(mp.nstr(nearest, digits))) for digits in range(1, 18))
        text = next(text for text in texts if rounded(mp.mpf(text), precision) == nearest)
        return text + ("f" if self.width == 32 else "")

    def word(self, value: int) -> str:
        return f"0x{value:0{self.width // 4}x}" + ("u" if self.width == 32 else "ul")


@dataclass(frozen=True)
class Polynomial:
    """An approximation. `weight` turns its error into the relative error of what it is used for."""

    name: str
    meaning: str
    target: Function
    weight: Function
    low: Real
    high: Real
    limit: float = 0.2  # In units of half the type's epsilon.


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def odd_tail(name: str, function: Function, reach: Real, limit: float = 0.2) -> Polynomial:
    def target(z: Real) -> Real:
        return (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z

    def weight(z: Real) -> Real:
        return z / (1 + z * target(z))

    meaning = f"{name.removesuffix('_fine')}(x) = x + x^3 p(x^2)"
    return Polynomial(name, meaning, target, weight, 0, mp.mpf(reach) ** 2, limit)


def scaled_erfc(t: Real) -> Real:
    x = ERFC_CENTRE * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (x + ERFC_CENTRE)


def stirling(z: Real) -> Real:
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def polynomials(form: Format) -> list[Polynomial]:
    """Each range has a margin for the rounding of the reduction that leads to it."""
    eighth_turn = mp.pi / 4 + 0.001
    return [
        Polynomial(
            "exp",
            "exp(x) = 1 + x + x^2 p(x)",
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: abs(x),
            -0.358,
            0.358,
            0.4,
        ),
        odd_tail("atanh", mp.atanh, 0.1716),
        odd_tail("atanh_fine", mp.atanh, 0.077, 0.01),
        odd_tail("sin", mp.sin, eighth_turn),
        Polynomial(
            "cos",
            "cos(x) = 1 - x^2 / 2 + x^4 p(x^2)",
            lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2,
            lambda z: z * z / mp.cos(mp.sqrt(z)),
            0,
            eighth_turn**2,
        ),
        odd_tail("tan", mp.tan, eighth_turn, 0.3),
        odd_tail("asin", mp.asin, 0.5625),
        odd_tail("atan", mp.atan, 1, 0.3),
        odd_tail("sinh", mp.sinh, 1),
        odd_tail("tanh", mp.tanh, 0.625),
        Polynomial(
            "erf",
            "erf(x) = x p(x^2)",
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z),
            lambda _: 1,
            0,
            0.75**2,
            0.5,
        ),
        Polynomial(
            "erfc",
            "erfc(x) = exp(-x^2) p((x - c) / (x + c)) / (x + c), with c = ERFC_CENTRE",
            scaled_erfc,
            lambda t: 1 / scaled_erfc(t),
            (0.75 - ERFC_CENTRE) / (0.75 + ERFC_CENTRE),
            (form.erfc_limit - ERFC_CENTRE) / (form.erfc_limit + ERFC_CENTRE),
            1,
        ),
        Polynomial(
            "gamma",
            "1 / gamma(1 + x) = 1 + x p(x)",
            lambda x: (mp.rgamma(1 + x) - 1) / x,
            lambda _: 1,
            -0.5,
            0.5,
            0.5,
        ),
        Polynomial(
            "stirling",
            "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x",
            stirling,
            mp.sqrt,
            0,
            mp.mpf(1) / 64,
            0.05,
        ),
    ]


def pieces(value: Real, widths: list[int]) -> list[Real]:
    """Numbers of the given numbers of bits whose sum is close to `value`."""
    result: list[Real] = []
    for width in widths:
        result.append(rounded(value - sum(result), width))
    return result


def constants(form: Format) -> dict[str, str]:
    precision = form.fraction_bits + 1
    # A multiple of this unit below one, times any exponent, is exact.
    unit = mp.ldexp(1, form.exponent_bits - precision)

    def on_grid(value: Real) -> list[Real]:
        high = mp.floor(value / unit) * unit
        return [high, value - high]

    scalars = {
        "PI": mp.pi,
        "INVERSE_PI": 1 / mp.pi,
        "LN2": mp.ln2,
        "LOG2E": 1 / mp.ln2,
        "LOG10E": 1 / mp.ln10,
        "SQRT_HALF": mp.sqrt(0.5),
        "TRIG_LIMIT": mp.ldexp(1, form.trig_limit_bits),
        "ERFC_CENTRE": mp.mpf(ERFC_CENTRE),
        "ERFC_LIMIT": mp.mpf(form.erfc_limit),
    }
    pairs = {
        "LN2": on_grid(mp.ln2),
        "LOG10_2": on_grid(mp.log10(2)),
        "LN_THREE_QUARTERS": on_grid(mp.log(0.75)),
        "LN_FIVE_QUARTERS": on_grid(mp.log(1.25)),
        "LN10": pieces(mp.ln10, [precision] * 2),
        "HALF_PI": pieces(mp.pi / 2, [precision] * 2),
        "STIRLING": pieces((mp.log(2 * mp.pi) - 1) / 2, [precision] * 2),
    }
    for name, (high, low) in pairs.items():
        scalars |= {f"{name}_HIGH": high, f"{name}_LOW": low}
    quarter_turn = pieces(mp.pi / 2, [precision - form.trig_limit_bits] * 3 + [precision])
    scalars |= {f"HALF_PI_{i}": piece for i, piece in enumerate(quarter_turn, 1)}
    words = {"QUARTER_PI_WORD": form.word(int(mp.nint(mp.ldexp(mp.pi / 4, form.width))))}
    return {name: form.literal(value) for name, value in scalars.items()} | words


def header(form: Format) -> str:
    macros = {
        "real": form.real,
        "real2": f"{form.real}2",
        "word": f"u{form.signed_word}",
        "signed_word": form.signed_word,
        "real_from_bits": f"as_{form.real}",
        "bits_of": f"as_u{form.signed_word}",
        "WORD_BITS": str(form.width),
        "FRACTION_BITS": str(form.fraction_bits),
        "EXPONENT_BITS": str(form.exponent_bits),
        "BIAS": str(2 ** (form.exponent_bits - 1) - 1),
        "SIGN_MASK": form.word(1 << (form.width - 1)),
        "EXPONENT_MASK": form.word((2**form.exponent_bits - 1) << form.fraction_bits),
        "FRACTION_MASK": form.word(2**form.fraction_bits - 1),
        "LEADING_BIT": form.word(2**form.fraction_bits),
    } | constants(form)
    return NOTICE + "".join(f"#define {name} {text}\n" for name, text in macros.items())


def table(element: str, name: str, values: list[str]) -> str:
    rows = textwrap.fill(", ".join(values), 100, initial_indent="    ", subsequent_indent="    ")
    return f"__constant {element} {name}[{len(values)}] = {{\n{rows}\n}};\n"


def evaluator(form: Format, polynomial: Polynomial) -> str:
    """Horner's rule. For doubles it is a loop, as a driver may expand each operation in software."""
    limit = mp.ldexp(polynomial.limit, -form.fraction_bits - 1)
    low, high = mp.mpf(polynomial.low), mp.mpf(polynomial.high)
    fit = shortest_fit(polynomial.target, polynomial.weight, low, high, limit)
    first, *others = [form.literal(coefficient) for coefficient in fit]
    text = f"// {polynomial.meaning}\n"
    if form.width == 32:
        steps = [f"p = mad(p, x, {coefficient});" for coefficient in others]
    else:
        name = f"{polynomial.name}_coefficients"
        text += table(form.real, name, others)
        steps = [f"for (int i = 0; i < {len(others)}; i++) p = mad(p, x, {name}[i]);"]
    body = "".join(f"    {line}\n" for line in [f"{form.real} p = {first};", *steps, "return p;"])
    text += f"{form.real} {polynomial.name}_polynomial_f{form.width}({form.real} x) {{\n{body}}}\n"
    fits_fixed_point = max(-low, high) <= 1 and sum(map(abs, fit)) < 2
    return text + (
        fixed_evaluator(form, polynomial.name, fit) if form.width == 64 and fits_fixed_point else ""
    )


def fixed_evaluator(form: Format, name: str, fit: list[Real]) -> str:
    """The same for software doubles, by soft/float64_polynomial.cl."""
    terms = [form.word(int(mp.nint(mp.ldexp(coefficient, 62))) % 2**64) for coefficient in fit]
    return table("ulong", f"{name}_terms", terms) + (
        f"ulong fixed_{name}_polynomial_f64(uint2 x) {{\n"
        f"    uint2 size = fixed_size(x), p = as_uint2({name}_terms[0]);\n"
        f"    for (int i = 1; i < {len(terms)}; i++) p = fixed_step(p, size, (int)x.y < 0, as_uint2({name}_terms[i]));\n"
        "    return fixed_to_f64(p);\n}\n"
    )


def two_over_pi(form: Format) -> str:
    count = (2 ** (form.exponent_bits - 1) - form.fraction_bits) // form.width + 5
    with mp.workprec(form.width * count + 64):
        digits = int(mp.ldexp(2 / mp.pi, form.width * (count - 1)))
    words = [form.word((digits >> form.width * i) % 2**form.width) for i in reversed(range(count))]
    word, name = f"u{form.signed_word}", f"two_over_pi_words_f{form.width}"
    return (
        "// 2 / pi in binary; the point follows the first word.\n"
        + table(word, name, words)
        + f"{word} two_over_pi_word_f{form.width}(int index) {{\n    return {name}[index];\n}}\n"
    )


def main() -> None:
    folder = Path(__file__).parent.parent / "math" / "generated"
    for form in (Format("float", "int", 32, 23, 12, 10.5), Format("double", "long", 64, 52, 24, 27.5)):
        parts = [NOTICE, *(evaluator(form, each) for each in polynomials(form)), two_over_pi(form)]
        (folder / f"constants_f{form.width}.h").write_text(header(form))
        (folder / f"polynomials_f{form.width}.cl").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
