"""The transfer functions in each form. `operations` explains the fields of the templates."""

from nnclone.files.generate.operations import Operation, by_name

_C_CLIP = """\
static double clip(double n, double low, double high)
{
    return n < low ? low : n > high ? high : n;
}"""
_C_SOFTMAX = """\
static void softmax(const double *n, double *a, int size)
{
    double largest = n[0], sum = 0;
    for (int i = 1; i < size; i++) if (n[i] > largest) largest = n[i];
    for (int i = 0; i < size; i++) sum += a[i] = exp(n[i] - largest);
    for (int i = 0; i < size; i++) a[i] /= sum;
}"""
_C_RADBASN = """\
static void radbasn(const double *n, double *a, int size)
{
    double least = n[0] * n[0], sum = 0;
    for (int i = 1; i < size; i++) if (n[i] * n[i] < least) least = n[i] * n[i];
    for (int i = 0; i < size; i++) sum += a[i] = exp(least - n[i] * n[i]);
    for (int i = 0; i < size; i++) a[i] /= sum;
}"""
_C_COMPET = """\
static void compet(const double *n, double *a, int size)
{
    int winner = 0;
    for (int i = 1; i < size; i++) if (n[i] > n[winner] || isnan(n[i])) winner = i;
    for (int i = 0; i < size; i++) a[i] = isnan(n[winner]) ? n[winner] : i == winner ? 1.0 : 0.0;
}"""


def _clipping(name: str, low: int) -> Operation:
    return Operation(
        name,
        "n",
        matlab=f"a = n;\na(n < {low}) = {low};\na(n > 1) = 1;",
        python=f"return np.clip(n, {low}, 1)",
        c=f"clip($n, {low}, 1)",
        cell=f"MIN(MAX($n,{low}),1)",
        latex=rf"\min\left(\max\left($n, {low}\right), 1\right)",
        c_functions=(_C_CLIP,),
    )


def _threshold(name: str, low: int) -> Operation:
    return Operation(
        name,
        "n",
        matlab=f"a = n;\na(n < 0) = {low};\na(n >= 0) = 1;",
        python=f"return np.select([n < 0, n >= 0], [{low}.0, 1.0], np.nan)",
        c=f"$n < 0 ? {low}.0 : $n >= 0 ? 1.0 : $n",
        cell=f"IF($n<0,{low},1)",
        latex=rf"1 \text{{ if }} $n \ge 0 \text{{, otherwise }} {{{low}}}",
    )


IDENTITY = Operation("purelin", "n", "a = n;", "return n", c="$n", cell="$n", latex="$n")
LOGSIG = Operation(
    "logsig",
    "n",
    matlab="a = 1 ./ (1 + exp(-n));",
    python='with np.errstate(over="ignore"):\n    return 1 / (1 + np.exp(-n))',
    c="1 / (1 + exp(-$n))",
    cell="IF($n<-709,0,1/(1+EXP(-$n)))",  # in a workbook, an overflow is an error
    latex=r"\frac{1}{1 + \exp\left(-$n\right)}",
)
SOFTMAX = Operation(
    "softmax",
    "n",
    matlab="a = exp(bsxfun(@minus, n, max(n, [], 1)));\na = bsxfun(@rdivide, a, sum(a, 1));",
    python="a = np.exp(n - n.max(axis=0))\nreturn a / a.sum(axis=0)",
    c="softmax($n_all, $result, $n_size)",
    cell="EXP($n-MAX($n_all))/SUMPRODUCT(EXP($n_all-MAX($n_all)))",
    latex=r"\frac{\exp\left($n\right)}{\sum_{j=1}^{$n_size} \exp\left($n_j\right)}",
    c_functions=(_C_SOFTMAX,),
)
_LEAST_SQUARE = "SUMPRODUCT(MIN($n_all*$n_all))"  # SUMPRODUCT makes it an array formula
TRANSFER_CODE = by_name(
    IDENTITY,
    LOGSIG,
    SOFTMAX,
    _clipping("satlin", 0),
    _clipping("satlins", -1),
    _threshold("hardlim", 0),
    _threshold("hardlims", -1),
    Operation(
        "tansig",
        "n",
        matlab="a = tanh(n);",
        python="return np.tanh(n)",
        c="tanh($n)",
        cell="TANH($n)",
        latex=r"\tanh\left($n\right)",
    ),
    Operation(
        "poslin",
        "n",
        matlab="a = n;\na(n < 0) = 0;",
        python="return np.maximum(n, 0)",
        c="$n < 0 ? 0 : $n",
        cell="MAX($n,0)",
        latex=r"\max\left($n, 0\right)",
    ),
    Operation(
        "radbas",
        "n",
        matlab="a = exp(-n .^ 2);",
        python="return np.exp(-n * n)",
        c="exp(-$n * $n)",
        cell="EXP(-$n*$n)",  # a workbook reads -n^2 as (-n)^2
        latex=r"\exp\left(-\left($n\right)^2\right)",
    ),
    Operation(
        "radbasn",
        "n",
        matlab="a = exp(bsxfun(@minus, min(n .^ 2, [], 1), n .^ 2));\n"
        "a = bsxfun(@rdivide, a, sum(a, 1));",
        python="a = np.exp((n * n).min(axis=0) - n * n)\nreturn a / a.sum(axis=0)",
        c="radbasn($n_all, $result, $n_size)",
        cell=f"EXP({_LEAST_SQUARE}-$n*$n)/SUMPRODUCT(EXP(MIN($n_all*$n_all)-$n_all*$n_all))",
        latex=r"\frac{\exp\left(-\left($n\right)^2\right)}"
        r"{\sum_{j=1}^{$n_size} \exp\left(-\left($n_j\right)^2\right)}",
        c_functions=(_C_RADBASN,),
    ),
    Operation(
        "tribas",
        "n",
        matlab="a = 1 - abs(n);\na(a < 0) = 0;",
        python="return np.maximum(1 - np.abs(n), 0)",
        c="clip(1 - fabs($n), 0, 1)",
        cell="MAX(1-ABS($n),0)",
        latex=r"\max\left(1 - \left|$n\right|, 0\right)",
        c_functions=(_C_CLIP,),
    ),
    Operation(
        "elliotsig",
        "n",
        matlab="a = n ./ (1 + abs(n));",
        python="return n / (1 + np.abs(n))",
        c="$n / (1 + fabs($n))",
        cell="$n/(1+ABS($n))",
        latex=r"\frac{$n}{1 + \left|$n\right|}",
    ),
    Operation(
        "netinv",
        "n",
        matlab="a = 1 ./ n;",
        python='with np.errstate(divide="ignore"):\n    return 1 / n',
        c="1 / $n",
        cell="1/$n",
        latex=r"\frac{1}{$n}",
    ),
    Operation(
        "compet",
        "n",
        matlab="[~, winner] = max(n, [], 1);\n"
        "a = double(bsxfun(@eq, (1:size(n, 1))', winner));\na(:, any(isnan(n), 1)) = NaN;",
        python="a = np.arange(len(n))[:, None] == n.argmax(axis=0)\n"
        "return np.where(np.isnan(n).any(axis=0), np.nan, a)",
        c="compet($n_all, $result, $n_size)",
        cell="IF(MATCH(MAX($n_all),$n_all,0)=$i,1,0)",
        latex=r"1 \text{ if } $n \text{ is the first largest of all } $n_j \text{, otherwise } 0",
        c_functions=(_C_COMPET,),
    ),
)
