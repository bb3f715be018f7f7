"""SYCL's built-ins beside their counterparts in CUDA.

In an expression, a, b and c have the row's type, and n is an int.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    sycl_type: str
    cuda_type: str
    sycl: str
    cuda: str


UNARY = """acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp10 exp2 expm1
           fabs floor ilogb lgamma log log10 log1p log2 logb rint round rsqrt sin sinh sinpi sqrt
           tan tanh tgamma trunc""".split()
BINARY = "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder".split()
# Where CUDA has no one function, what a CUDA programmer would write. F is the suffix for float.
SPELT_OUT = {
    "acospi(a)": "acosF(a) / T(M_PI)", "asinpi(a)": "asinF(a) / T(M_PI)",
    "atanpi(a)": "atanF(a) / T(M_PI)", "atan2pi(a, b)": "atan2F(a, b) / T(M_PI)",
    "tanpi(a)": "sinpiF(a) / cospiF(a)", "powr(a, b)": "powF(a, b)", "pown(a, n)": "powF(a, n)",
    "rootn(a, n)": "powF(a, T(1) / n)", "ldexp(a, n)": "ldexpF(a, n)",
    "fma(a, b, c)": "fmaF(a, b, c)",
    "mad(a, b, c)": "a * b + c", "min(a, b)": "min(a, b)", "max(a, b)": "max(a, b)",
    "clamp(a, b, c)": "fminF(fmaxF(a, b), c)", "mix(a, b, c)": "a + (b - a) * c",
    "degrees(a)": "a * T(180 / M_PI)", "radians(a)": "a * T(M_PI / 180)",
    "step(a, b)": "T(b >= a)", "sign(a)": "a == 0 ? a : T((a > 0) - (a < 0))",
    "maxmag(a, b)": "fabsF(a) > fabsF(b) ? a : fabsF(b) > fabsF(a) ? b : fmaxF(a, b)",
    "minmag(a, b)": "fabsF(a) < fabsF(b) ? a : fabsF(b) < fabsF(a) ? b : fminF(a, b)",
    "isnan(a)": "isnan(a)", "isinf(a)": "isinf(a)", "isfinite(a)": "isfinite(a)",
    "signbit(a)": "signbit(a)", "sincos(a, &b) + b": "(sincosF(a, &c, &b), b + c)",
    "frexp(a, &n) + n": "(c = frexpF(a, &n), c + n)",
    "modf(a, &b) + b": "(c = modfF(a, &b), b + c)",
    "remquo(a, b, &n) + n": "(c = remquoF(a, b, &n), c + n)",
}
NATIVE = {"sin(a)": "__sinf(a)", "cos(a)": "__cosf(a)", "tan(a)": "__tanf(a)",
          "exp(a)": "__expf(a)", "exp10(a)": "__exp10f(a)", "log(a)": "__logf(a)",
          "log2(a)": "__log2f(a)", "log10(a)": "__log10f(a)", "powr(a, b)": "__powf(a, b)",
          "divide(a, b)": "__fdividef(a, b)", "rsqrt(a)": "rsqrtf(a)"}
HALF_UNARY = "ceil cos exp exp10 exp2 floor log log10 log2 rint rsqrt sin sqrt trunc".split()
HALF_BINARY = {"fmax(a, b)": "__hmax@(a, b)", "fmin(a, b)": "__hmin@(a, b)",
               "fabs(a)": "__habs@(a)", "fma(a, b, c)": "__hfma@(a, b, c)"}
# L is the suffix for 64 bits.
INTEGER = {"clz(a)": "__clzL(a)", "ctz(a)": "__clzL(__brevL(a))", "popcount(a)": "__popcL(a)",
           "min(a, b)": "min(a, b)", "max(a, b)": "max(a, b)",
           "clamp(a, b, c)": "min(max(a, b), c)",
           "abs_diff(a, b)": "a > b ? a - b : b - a", "hadd(a, b)": "(a & b) + ((a ^ b) >> 1)",
           "rhadd(a, b)": "(a | b) - ((a ^ b) >> 1)"}
HIGH_PRODUCTS = {"int": "__mulhi", "unsigned": "__umulhi", "long long": "__mul64hi",
                 "unsigned long long": "__umul64hi"}
SUB_GROUP = {"select_from_group(g, a, n)": "__shfl_sync(~0U, a, n)",
             "group_broadcast(g, a, 3)": "__shfl_sync(~0U, a, 3)",
             "shift_group_left(g, a, 2)": "__shfl_down_sync(~0U, a, 2)",
             "shift_group_right(g, a, 2)": "__shfl_up_sync(~0U, a, 2)",
             "permute_group_by_xor(g, a, 4)": "__shfl_xor_sync(~0U, a, 4)",
             "any_of_group(g, a > b)": "__any_sync(~0U, a > b)",
             "all_of_group(g, a > b)": "__all_sync(~0U, a > b)",
             "reduce_over_group(g, a, sycl::plus<>())": "cg::reduce(g, a, cg::plus<T>())",
             "reduce_over_group(g, a, sycl::maximum<>())": "cg::reduce(g, a, cg::greater<T>())",
             "inclusive_scan_over_group(g, a, sycl::plus<>())": "cg::inclusive_scan(g, a)"}
ATOMIC = {"fetch_add": "atomicAdd", "exchange": "atomicExch"}
INTEGER_ATOMIC = {"fetch_min": "atomicMin", "fetch_max": "atomicMax", "fetch_or": "atomicOr"}
OPERATORS = ["a + b", "a * b", "a / b", "-a"]


def real_rows(real: str) -> list[Row]:
    suffix = "f" if real == "float" else ""
    pairs = {f"{name}(a)": f"{name}F(a)" for name in UNARY}
    pairs |= {f"{name}(a, b)": f"{name}F(a, b)" for name in BINARY} | SPELT_OUT
    if real == "float":
        pairs |= {f"native::{sycl}": cuda for sycl, cuda in NATIVE.items()}
    return [Row(sycl, real, real, f"sycl::{sycl}", cuda.replace("F(", f"{suffix}("))
            for sycl, cuda in pairs.items()
            ] + [Row(each, real, real, each, each) for each in OPERATORS]


def narrow_rows(sycl_type: str, cuda_type: str, space: str) -> list[Row]:
    two = "2" if cuda_type.endswith("2") else ""
    pairs = {f"{name}(a)": f"h{two}{name}(a)" for name in HALF_UNARY}
    pairs |= {sycl: cuda.replace("@", two) for sycl, cuda in HALF_BINARY.items()}
    return ([Row(sycl, sycl_type, cuda_type, f"{space}::{sycl}", cuda)
             for sycl, cuda in pairs.items()]
            + [Row(each, sycl_type, cuda_type, each, each) for each in OPERATORS])


def integer_rows(integer: str) -> list[Row]:
    pairs = INTEGER | {"mul_hi(a, b)": f"{HIGH_PRODUCTS[integer]}(a, b)"}
    if integer == "int":
        pairs |= {"abs(a)": "abs(a)", "mul24(a, b)": "__mul24(a, b)"}
    if integer == "unsigned":
        pairs |= {"rotate(a, b)": "__funnelshift_l(a, a, b)"}
    if "long" not in integer:
        pairs |= {"ext::oneapi::dot_acc(a, b, int(c))": "__dp4a(a, b, c)"}
    suffix = "ll(" if "long" in integer else "("
    return [Row(sycl, integer, integer, f"sycl::{sycl}", cuda.replace("L(", suffix))
            for sycl, cuda in pairs.items()]


def group_rows(number: str) -> list[Row]:
    atomics = ATOMIC | (INTEGER_ATOMIC if number == "int" else {})
    if number == "double":
        del atomics["exchange"]
    return ([Row(sycl, number, number, f"sycl::{sycl}", cuda) for sycl, cuda in SUB_GROUP.items()]
            + [Row(sycl, number, number, f"atomic<T>(data[n]).{sycl}(a)", f"{cuda}(data + n, a)")
               for sycl, cuda in atomics.items()])


def all_rows() -> list[Row]:
    rows = real_rows("float") + real_rows("double")
    rows += narrow_rows("half", "__half", "sycl") + narrow_rows("half2", "__half2", "sycl")
    rows += narrow_rows("bfloat16", "__nv_bfloat16", "sycl::ext::oneapi")
    rows += narrow_rows("bfloat162", "__nv_bfloat162", "sycl::ext::oneapi")
    for integer in HIGH_PRODUCTS:
        rows += integer_rows(integer)
    for number in ("int", "float", "double"):
        rows += group_rows(number)
    return rows
