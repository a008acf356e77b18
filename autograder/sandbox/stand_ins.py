"""Follow-on credit, on the student's side: an earlier function gives right results, but keeps its own manners."""

import builtins
import contextlib
import copy
import functools
import inspect
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from autograder.selfcheck import plain
from autograder.selfcheck.calling import Sink
from autograder.selfcheck.compare import assert_close
from autograder.selfcheck.diagnose import agree
from autograder.selfcheck.forms import Converter, form_of
from autograder.selfcheck.names import own_functions
from autograder.selfcheck.tripwires import Tripwires


class Form(Enum):
    """The containers in which a stand-in gives its results."""

    OWN = auto()
    REFERENCE = auto()
    LIST = auto()
    SET = auto()


@dataclass(frozen=True)
class Order:
    """The judge's wish for one stand-in."""

    name: str
    parameters: tuple[str, ...]
    required: int
    """How many of the parameters have no default in the task."""
    form: Form
    sample: bytes | None = None
    """Pickled arguments for which the student's function gave a result."""
    may_run: bool = False
    """Whether her function can be trusted to finish on other arguments."""


class Reply(NamedTuple):
    """The reference's answer to one call."""

    error: str = ""
    detail: str = ""
    value: Any = None
    generators: Sequence[np.random.Generator] = ()
    """Those among the arguments, as the reference left them."""
    batched: bool = False
    """The arguments had more axes than the task's, and the reference was applied along those."""


type Ask = Callable[[str, tuple[Any, ...]], Reply]


class StandIns:
    """Changes the code of the student's function objects, so that every reference to them leads to the stand-in."""

    def __init__(self, namespace: dict[str, Any], tripwires: Tripwires, ask: Ask) -> None:
        self._namespace, self._tripwires, self._ask = namespace, tripwires, ask
        self._undo = contextlib.ExitStack()
        self._parts: dict[str, list[FunctionType]] = {}
        self._forms: dict[str, Converter] = {}
        self._running: list[str] = []

    def install(self, order: Order, answer: Any) -> None:
        """`answer` is the student's function, or None."""
        parts = self._functions_of(order.name, answer)
        own = _Own(order.name, self._tripwires, self._running, _copy_of(answer) if answer in parts else answer)
        signature = inspect.signature(parts[-1]) if parts else inspect.Signature()
        stand_in = _StandIn(order, own, signature, self._ask, self._forms)
        for function in parts:
            self._redirect(function, copy.replace(stand_in, own=copy.replace(own, function=_copy_of(function))))
        if answer not in parts:
            aliases = [name for name, value in self._namespace.items() if value is answer and answer is not None]
            for name in {order.name, *aliases}:
                self._rebind(name, stand_in)
        if hasattr(answer, "cache_clear"):
            answer.cache_clear()
            self._undo.callback(answer.cache_clear)

    def remove(self) -> None:
        """Give the student her own functions back."""
        self._undo.close()

    def _functions_of(self, name: str, answer: Any) -> list[FunctionType]:
        """The function itself, or its outermost wrapper and then the function under the decorators."""
        if name not in self._parts:
            reached = own_functions(answer, self._namespace)
            self._parts[name] = [each for each in reached if each is answer or each.__qualname__ == name]
        return self._parts[name]

    def _redirect(self, function: FunctionType, target: Callable[..., Any]) -> None:
        self._undo.callback(setattr, function, "__code__", function.__code__)
        self._undo.callback(setattr, function, "__kwdefaults__", function.__kwdefaults__)
        self._undo.callback(setattr, function, "__defaults__", function.__defaults__)
        function.__code__ = _forwarding_code(function.__code__.co_freevars, inspect.isgeneratorfunction(function))
        function.__defaults__, function.__kwdefaults__ = None, {"_stand_in": target}

    def _rebind(self, name: str, value: Any) -> None:
        if name in self._namespace:
            self._undo.callback(self._namespace.__setitem__, name, self._namespace[name])
        else:
            self._undo.callback(self._namespace.pop, name, None)
        self._namespace[name] = value


def _copy_of(function: FunctionType) -> FunctionType:
    parts = function.__code__, function.__globals__, function.__name__, function.__defaults__, function.__closure__
    return FunctionType(*parts, function.__kwdefaults__)


@functools.cache
def _forwarding_code(free_variables: tuple[str, ...], is_generator: bool) -> CodeType:
    """A function takes new code only if that is of the same kind, and has as many free variables."""
    variables = ", ".join(f"free_{number}" for number in range(len(free_variables)))
    source = f"""
def outer({variables}):
    def forward(*args, _stand_in, **kwargs):
        {f"nonlocal {variables}" if variables else ""}
        {"yield from" if is_generator else "return"} _stand_in(*args, **kwargs)
    return forward
"""
    scope: dict[str, Any] = {}
    exec(compile(source, "<autograder>", "exec"), scope)
    return scope["outer"](*free_variables).__code__


@dataclass
class _Own:
    """The student's own function, while a stand-in has its place."""

    name: str
    tripwires: Tripwires
    running: list[str]
    """The exercises whose own function is running now."""
    function: Any

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.running.append(self.name)
        try:
            # A banned routine in it was charged to its own exercise.
            with self.tripwires.ignoring():
                return self.function(*args, **kwargs)
        finally:
            self.running.pop()

    def try_out(self, *args: Any, **kwargs: Any) -> Any:
        """Its result for copies of the arguments, in silence."""
        with contextlib.redirect_stdout(Sink(0)):
            return self(*copy.deepcopy(args), **copy.deepcopy(kwargs))


@dataclass
class _StandIn:
    order: Order
    own: _Own
    signature: inspect.Signature
    """That of the student's function."""
    ask: Ask
    forms: dict[str, Converter]
    """The forms of the student's functions, as far as they are known."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.order.name in self.own.running:
            # Her wrapper or her recursion is calling.
            return self.own(*args, **kwargs)
        arguments, extras = self._sort_arguments(args, kwargs)
        if extras and self.order.may_run and self._extras_matter(arguments, args, kwargs):
            # Only she knows what they mean.
            return self.own(*args, **kwargs)
        reply = self.ask(self.order.name, arguments)
        if self.order.may_run and (reply.error or reply.batched):
            # The task does not describe this call, so her function shows what it is to give.
            result = self.own(*args, **kwargs)
            if reply.error or np.shape(result) != np.shape(reply.value):
                return result
        if reply.error:
            raise getattr(builtins, reply.error, RuntimeError)(reply.detail)
        generators = [each for each in arguments if isinstance(each, np.random.Generator)]
        for ours, theirs in zip(generators, reply.generators, strict=False):
            ours.bit_generator.state = theirs.bit_generator.state
        return self._in_form(reply.value)

    @functools.cached_property
    def _positional(self) -> list[str]:
        """The names that a call's positional arguments get: hers, and then the task's that she left out."""
        kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
        names = [name for name, each in self.signature.parameters.items() if each.kind in kinds]
        if self.order.form is not Form.OWN and sorted(names) == sorted(self.order.parameters):
            return list(self.order.parameters)
        return names + list(self.order.parameters[len(names) :])

    def _sort_arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], bool]:
        """The arguments that the task knows, in its order, and whether the call has others."""
        if len(args) > len(self._positional) and not self.order.may_run:
            raise TypeError(f"{self.order.name}() takes {len(self._positional)} positional arguments")
        given = dict(zip(self._positional, args, strict=False)) | kwargs
        renamed = not set(self.order.parameters) <= set(self._positional)
        arguments = []
        for place, name in enumerate(self.order.parameters):
            own_name = self._positional[place] if renamed else name
            if own_name in given or name in given:
                arguments.append(given.pop(own_name if own_name in given else name))
            # Where the task has a default, hers may be the mistake.
            elif place < self.order.required and self._default(own_name) is not inspect.Parameter.empty:
                arguments.append(self._default(own_name))
            else:
                break
        extras = any(value is not self._default(name) for name, value in given.items())
        return tuple(arguments), extras or len(args) > len(self._positional)

    def _default(self, name: str) -> Any:
        parameter = self.signature.parameters.get(name)
        return parameter.default if parameter else inspect.Parameter.empty

    def _extras_matter(self, arguments: tuple[Any, ...], args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        try:
            without = plain.decode(plain.encode(self.own.try_out(*arguments)))
        except Exception:
            return False
        with_extras = plain.decode(plain.encode(self.own.try_out(*args, **kwargs)))
        return not (agree(assert_close, with_extras, without) or repr(with_extras) == repr(without))

    def _in_form(self, value: Any) -> Any:
        if self.order.form is Form.OWN and self.order.sample is not None:
            return self._own_form(self.order.sample)(value)
        if self.order.form is Form.LIST:
            return _as_lists(value)
        if self.order.form is Form.SET:
            return form_of({0})(value)
        # As NumPy gives it: students call methods on such numbers.
        return np.float64(value) if type(value) is float else value

    def _own_form(self, sample: bytes) -> Converter:
        if self.order.name not in self.forms:
            self.forms[self.order.name] = form_of(None)
            with contextlib.suppress(Exception):
                self.forms[self.order.name] = form_of(self.own.try_out(*pickle.loads(sample)))
        return self.forms[self.order.name]


def _as_lists(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_lists, value))
    return value.tolist() if isinstance(value, np.ndarray) else value
