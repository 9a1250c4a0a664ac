"""Parameter structs, whose class gives their defaults, checks, display and reference page."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from nnclone.arrays import as_array, is_empty
from nnclone.errors import suggestion
from nnclone.structs import Struct

T = TypeVar("T")

FunctionOrName = str | Callable[..., object]  # such as tansig or "tansig"


class Rule(NamedTuple):
    """The legal values of a parameter. `convert` raises ValueError or TypeError on others."""

    legal: str
    convert: Callable[[Any], Any]

    def checked(self, name: str, value: Any) -> Any:
        """Return the converted value, or raise an error that says what `name` must be."""
        try:
            return self.convert(value)
        except (ValueError, TypeError):
            raise ValueError(f"{name} must be {self.legal}, got {value!r}.") from None


class Declaration(NamedTuple):
    default: Any
    rule: Rule
    meaning: str


def field(default: Any, rule: Rule, meaning: str) -> Any:
    """Declare a parameter in the body of a `Parameters` class."""
    return Declaration(default, rule, meaning)


def number(legal: str, test: Callable[[float], bool], whole: bool = False) -> Rule:
    """Make the rule for one number that passes `test`."""

    def convert(value: Any) -> float:
        scalar = float(value if type(value) in (int, float) else as_array(value, "").item())
        if not test(scalar) or (whole and math.isfinite(scalar) and not scalar.is_integer()):
            raise ValueError(legal)
        return int(scalar) if whole and math.isfinite(scalar) else scalar

    return Rule(legal, convert)


def choice(*options: str) -> Rule:
    """Make the rule for one of a few names, or for the function of that name."""

    def convert(value: Any) -> str:
        return options[options.index(name_of(value).lower())]

    return Rule("one of " + ", ".join(map(repr, options)), convert)


FINITE = number("a finite number", math.isfinite)
POSITIVE = number("a number above 0", lambda v: 0 < v < math.inf)
NON_NEGATIVE = number("0 or more", lambda v: v >= 0)
BOUND = number("a number above 0, or inf", lambda v: v > 0)
FRACTION = number("from 0 to 1", lambda v: 0 <= v <= 1)
SHRINK = number("between 0 and 1", lambda v: 0 < v < 1)
AT_LEAST_ONE = number("1 or more", lambda v: 1 <= v < math.inf)
COUNT = number("a whole number from 0, or inf", lambda v: v >= 0, whole=True)
_BIT = number("True or False", lambda v: v in (0, 1))
FLAG = Rule(_BIT.legal, lambda value: bool(_BIT.convert(value)))


class Parameters(Struct):
    """A struct of checked values. Field names ignore letter case.

    A class that gives a `label` starts a family, such as ``trainParam``. A field of any
    registered function of the family may be set on all of them, as scripts do; `unused` lists it.
    """

    _label: ClassVar[str] = "parameters"
    _fields: ClassVar[dict[str, Declaration]] = {}
    _defaults: ClassVar[dict[str, Any]] = {}
    _family: ClassVar[dict[str, Declaration]] = {}
    _spellings: ClassVar[dict[str, str]] = {}

    def __init_subclass__(cls, label: str = "", aliases: Mapping[str, str] | None = None) -> None:
        if label:
            cls._label, cls._family, cls._spellings = label, {}, {}
        cls._fields = dict(cls._fields)
        for attribute, declared in list(vars(cls).items()):
            if isinstance(declared, Declaration):
                delattr(cls, attribute)
                name = attribute.removesuffix("_")
                cls._fields[name] = declared
                cls._spellings.update({attribute.lower(): name, name.lower(): name})
        cls._spellings.update(aliases or {})
        cls._defaults = {name: declared.default for name, declared in cls._fields.items()}

    def __init__(self, values: Mapping[str, Any] | Struct | None = None, /, **more: Any) -> None:
        vars(self).update(self._defaults)
        if values is not None and isinstance(values, (dict, Struct, Mapping)):
            for name in values:
                self[name] = values[name]
        elif not is_empty(values):
            raise TypeError(f"{self._label} must be a struct or a dict, got {values!r}.")
        for name, value in more.items():
            self[name] = value

    @classmethod
    def join_family(cls) -> None:
        """Let this class's fields be set, without effect, on the others of its family."""
        for name, declared in cls._fields.items():
            cls._family.setdefault(name, declared)

    @classmethod
    def accepts(cls, name: str) -> bool:
        """Say whether a field may be set."""
        spelling = cls.spelling(name)
        return spelling in cls._fields or spelling in cls._family

    @classmethod
    def spelling(cls, name: str) -> str:
        """Return the field that `name` stands for, or `name` if there is none."""
        return cls._spellings.get(str(name).lower(), name)

    _spelling = spelling

    def _missing(self, name: str) -> str:
        return f"{self._label} has no field {name!r}. {suggestion(name, self)}"

    def __setitem__(self, name: str, value: Any) -> None:
        spelling = self._spelling(name)
        declared = self._fields.get(spelling) or self._family.get(spelling)
        if declared is None:
            hint = suggestion(name, self._family | self._fields)
            raise UnknownFieldError(
                f"{self._label} has no field {name!r}. {hint} "
                "MATLAB ignores such a line, so delete it to get MATLAB's result."
            )
        vars(self)[spelling] = declared.rule.checked(f"{self._label}.{spelling}", value)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Parameters):
            return NotImplemented
        return vars(self).keys() == vars(other).keys() and all(
            _same(self[name], other[name]) for name in self
        )

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @classmethod
    def fields(cls) -> Mapping[str, Declaration]:
        """Return the declared fields by name."""
        return cls._fields

    def check(self) -> None:
        """Raise if a field holds an illegal value, as one that came from a file may."""
        values = vars(self)
        for name, default in self._defaults.items():
            if values[name] is not default:
                self._fields[name].rule.checked(f"{self._label}.{name}", values[name])

    def unused(self) -> list[str]:
        """Return the stored fields that belong to another member of the family."""
        return [name for name in vars(self) if name not in self._fields]

    def edits(self) -> list[str]:
        """Return the fields that no longer hold their defaults."""
        return [name for name in self if not _same(self[name], self._defaults.get(name))]


class UnknownFieldError(AttributeError, KeyError):
    """A misspelt parameter, whether written as ``p.name`` or as ``p['name']``."""

    __str__ = AttributeError.__str__


def _same(first: Any, second: Any) -> bool:
    if hasattr(first, "tolist") and hasattr(second, "tolist"):
        return bool(first.tolist() == second.tolist())
    return first is second or (first == second) is True or repr(first) == repr(second)


def name_of(function: object) -> str:
    """Return the name of a function that is given by name or as itself."""
    name = function if isinstance(function, str) else getattr(function, "__name__", None)
    if not isinstance(name, str):
        raise TypeError(f"Expected a function or its name, such as 'tansig', got {function!r}.")
    return name


def as_list(functions: Any, name: str) -> list[Any]:
    """Return the list that stands for a cell array of functions; one function may come bare."""
    if isinstance(functions, set | frozenset):
        names = sorted(map(name_of, functions), key=lambda n: (n in ("purelin", "softmax"), n))
        raise TypeError(
            f"{name} is a Python set, which has no order. Write MATLAB's {{...}} as a list, "
            f"in your script's order and with any repeats, which a set drops: {names}."
        )
    if isinstance(functions, str) or not hasattr(functions, "__iter__"):
        return [functions] if functions else []
    return list(functions)


class Registry(Generic[T]):
    """The functions of one kind, found by name or by the function itself."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.entries: dict[str, T] = {}

    def add(self, name: str, entry: T) -> None:
        if not name.isidentifier():
            raise ValueError(f"The name of a {self.kind} must be an identifier, got {name!r}.")
        self.entries[name.lower()] = entry

    def __contains__(self, function: Any) -> bool:
        return name_of(function).lower() in self.entries

    def __getitem__(self, function: Any) -> T:
        name = name_of(function)
        if name.lower() not in self.entries:
            raise ValueError(f"Unknown {self.kind} {name!r}. {suggestion(name, self.entries)}")
        return self.entries[name.lower()]


class FunctionRegistry(Registry[T]):
    """Functions that have parameters. Registering one makes its fields known to its family."""

    def __init__(self, kind: str, parameters_of: Callable[[T], type[Parameters]]) -> None:
        super().__init__(kind)
        self.parameters_of = parameters_of

    def add(self, name: str, entry: T) -> None:
        super().add(name, entry)
        self.parameters_of(entry).join_family()
