"""What each operation of a network looks like in each form that `genFunction` writes.

MATLAB and Python work on whole matrices, so an operation is the body of a small function. C, the
workbook and the equation work on one row i of one sample, so an operation is a template. For a
parameter p, it may use these fields:

    $p        row i of p
    $p_all    all rows of p; for a matrix, all of its row i
    $p_size   the number of those
    $p_j      entry j of those, under a sum in the equation

In every form a NaN must pass through, which rules out max and min in MATLAB and C.
"""

from typing import NamedTuple


class Operation(NamedTuple):
    name: str
    parameters: str
    matlab: str  # sets a
    python: str
    c: str  # one that mentions $result is a statement, which fills all rows
    cell: str
    latex: str
    c_functions: tuple[str, ...] = ()


def by_name(*operations: Operation) -> dict[str, Operation]:
    """Key operations as their registry does. A user's own function cannot take such a name."""
    return {operation.name: operation for operation in operations}


_C_DOTPROD = """\
static double dotprod(const double *w, const double *p, int size)
{
    double sum = 0;
    for (int j = 0; j < size; j++) sum += w[j] * p[j];
    return sum;
}"""
_C_NORMPROD = """\
static double normprod(const double *w, const double *p, int size)
{
    double total = 0, sum = 0;
    for (int j = 0; j < size; j++) total += p[j];
    if (fpclassify(total) == FP_ZERO) return 0;
    for (int j = 0; j < size; j++) sum += w[j] * (p[j] / total);
    return sum;
}"""
_C_DIST = """\
static double dist(const double *w, const double *p, int size)
{
    double sum = 0;
    for (int j = 0; j < size; j++) sum += (w[j] - p[j]) * (w[j] - p[j]);
    return sqrt(sum);
}"""
_C_MANDIST = """\
static double mandist(const double *w, const double *p, int size)
{
    double sum = 0;
    for (int j = 0; j < size; j++) sum += fabs(w[j] - p[j]);
    return sum;
}"""


def _distance(name: str, sign: str) -> Operation:
    return Operation(
        name,
        "w, p",
        matlab="a = zeros(size(w, 1), size(p, 2));\nfor j = 1:size(p, 1)\n"
        f"  a = a + bsxfun(@minus, w(:, j), p(j, :)) .^ 2;\nend\na = {sign}sqrt(a);",
        python="a = np.zeros((len(w), p.shape[1]))\nfor j in range(len(p)):\n"
        f"    a += (w[:, j, None] - p[j]) ** 2\nreturn {sign}np.sqrt(a)",
        c=f"{sign}dist($w_all, $p_all, $p_size)",
        cell=f"{sign}SQRT(SUMXMY2($w_all,$p_all))",
        latex=sign + r"\sqrt{\sum_{j=1}^{$p_size} \left($w_j - $p_j\right)^2}",
        c_functions=(_C_DIST,),
    )


DOTPROD = Operation(
    "dotprod",
    "w, p",
    matlab="a = w * p;",
    python="return w @ p",
    c="dotprod($w_all, $p_all, $p_size)",
    cell="SUMPRODUCT($w_all,$p_all)",
    latex=r"\sum_{j=1}^{$p_size} $w_j \, $p_j",
    c_functions=(_C_DOTPROD,),
)
WEIGHT_CODE = by_name(
    DOTPROD,
    _distance("dist", ""),
    _distance("negdist", "-"),
    Operation(
        "mandist",
        "w, p",
        matlab="a = zeros(size(w, 1), size(p, 2));\nfor j = 1:size(p, 1)\n"
        "  a = a + abs(bsxfun(@minus, w(:, j), p(j, :)));\nend",
        python="a = np.zeros((len(w), p.shape[1]))\nfor j in range(len(p)):\n"
        "    a += np.abs(w[:, j, None] - p[j])\nreturn a",
        c="mandist($w_all, $p_all, $p_size)",
        cell="SUMPRODUCT(ABS($w_all-$p_all))",
        latex=r"\sum_{j=1}^{$p_size} \left|$w_j - $p_j\right|",
        c_functions=(_C_MANDIST,),
    ),
    Operation(
        "normprod",
        "w, p",
        matlab="total = sum(p, 1);\ntotal(total == 0) = Inf;\na = w * bsxfun(@rdivide, p, total);",
        python="total = p.sum(axis=0)\nreturn w @ (p / np.where(total == 0, np.inf, total))",
        c="normprod($w_all, $p_all, $p_size)",
        cell="IF(SUM($p_all)=0,0,SUMPRODUCT($w_all,$p_all)/SUM($p_all))",
        latex=r"\frac{\sum_{j=1}^{$p_size} $w_j \, $p_j}{\sum_{j=1}^{$p_size} $p_j}",
        c_functions=(_C_NORMPROD,),
    ),
)

# These join two terms, and are repeated for more.
NET_INPUT_CODE = by_name(
    Operation(
        "netsum",
        "u, v",
        matlab="a = bsxfun(@plus, u, v);",
        python="return u + v",
        c="$u + $v",
        cell="$u+$v",
        latex="$u + $v",
    ),
    Operation(
        "netprod",
        "u, v",
        matlab="a = bsxfun(@times, u, v);",
        python="return u * v",
        c="$u * $v",
        cell="$u*$v",
        latex=r"\left($u\right) \cdot $v",
    ),
)

# The processing functions are made of these, and of DOTPROD.
SCALE = Operation(
    "scale_rows",
    "x, xoffset, gain, yoffset",
    matlab="a = bsxfun(@plus, bsxfun(@times, bsxfun(@minus, x, xoffset), gain), yoffset);",
    python="return (x - xoffset) * gain + yoffset",
    c="($x - $xoffset) * $gain + $yoffset",
    cell="($x-$xoffset)*$gain+$yoffset",
    latex=r"\left($x - $xoffset\right) $gain + $yoffset",
)
UNSCALE = Operation(
    "unscale_rows",
    "y, xoffset, gain, yoffset",
    matlab="a = bsxfun(@plus, bsxfun(@rdivide, bsxfun(@minus, y, yoffset), gain), xoffset);",
    python="return (y - yoffset) / gain + xoffset",
    c="($y - $yoffset) / $gain + $xoffset",
    cell="($y-$yoffset)/$gain+$xoffset",
    latex=r"\frac{$y - $yoffset}{$gain} + $xoffset",
)
CONSTANT_ROW = Operation(
    "constant_row",
    "y, value",
    matlab="a = repmat(value, 1, size(y, 2));",
    python="return np.full(y.shape[1], value)",
    c="$value",
    cell="$value",
    latex="$value",
)
FILL_UNKNOWN = Operation(
    "fill_unknown",
    "x, value",
    matlab="a = x;\na(isnan(x)) = value;",
    python="return np.where(np.isnan(x), value, x)",
    c="isnan($x) ? $value : $x",
    cell="IF(ISNA($x),$value,$x)",
    latex=r"$x \text{ if it is known, otherwise } $value",
)
IS_KNOWN = Operation(
    "is_known",
    "x",
    matlab="a = double(~isnan(x));",
    python="return 1.0 - np.isnan(x)",
    c="isnan($x) ? 0.0 : 1.0",
    cell="IF(ISNA($x),0,1)",
    latex=r"1 \text{ if } $x \text{ is known, otherwise } 0",
)
IF_KNOWN = Operation(
    "if_known",
    "y, known",
    matlab="a = y;\na(known < 0.5) = NaN;",
    python="return np.where(known < 0.5, np.nan, y)",
    c="$known < 0.5 ? (double)NAN : $y",
    cell="IF($known<0.5,NA(),$y)",
    latex=r"$y \text{ if } $known \ge 0.5 \text{, otherwise unknown}",
)
