"""Follow-on credit, on the judge's side: the reference answers a call from the student's code."""

import functools
import inspect
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.loading import Solutions
from autograder.judge.local import CPU_SECONDS
from autograder.sandbox.cpu import OutOfTime, cpu_limit
from autograder.sandbox.stand_ins import Form, Order, Reply
from autograder.selfcheck.calling import Call
from autograder.selfcheck.forms import Converter, form_of, widest

MAX_REMEMBERED_BYTES = 4000


class ModelAnswer:
    """One reference function, which takes its arguments in any form that a student's function might."""

    def __init__(self, name: str, reference: Callable[..., Any], examples: Sequence[tuple[Any, ...]]) -> None:
        self._name, self._reference = name, reference
        self._parameters = list(inspect.signature(reference).parameters.values())
        self._converters: list[Converter] = []
        self._axes: dict[int, int] = {}
        """For each array among the arguments, how many axes the task gives it."""
        for place, parameter in enumerate(self._parameters):
            models = [args[place] for args in examples if place < len(args)]
            if not models and parameter.annotation is np.ndarray:
                self._converters.append(np.asarray)
            else:
                self._converters.append(form_of(widest(models)))
            if models and all(isinstance(each, np.ndarray) for each in models):
                self._axes[place] = max(each.ndim for each in models)
        # Right answers make the same calls on the same checks, all through the class.
        self._remembered = functools.lru_cache(maxsize=4096)(self._reply)

    def stand_in(self, form: Form, calls: Sequence[Call] = ()) -> StandIn:
        """A stand-in for the function that made these calls."""
        results = [call for call in calls if not call.error and call.containers != "NoneType"]
        # An empty result does not show what it would hold.
        sample = max(results, key=_holds_something, default=None)
        order = Order(
            name=self._name,
            parameters=tuple(each.name for each in self._parameters),
            required=sum(each.default is each.empty for each in self._parameters),
            form=form,
            sample=pickle.dumps(sample.args) if sample else None,
            may_run=sample is not None and not any(call.fatal for call in calls),
        )
        return StandIn(order, self)

    def reply(self, arguments: tuple[Any, ...]) -> Reply:
        """The reference's result, or its error."""
        pickled = pickle.dumps(arguments)
        return self._remembered(pickled) if len(pickled) <= MAX_REMEMBERED_BYTES else self._reply(pickled)

    def _reply(self, pickled: bytes) -> Reply:
        try:
            with cpu_limit(CPU_SECONDS, OutOfTime()), np.errstate(all="ignore"):
                return self._apply(pickle.loads(pickled))
        except OutOfTime:
            return Reply("RuntimeError", f"`{self._name}` does not finish for these arguments")
        except Exception as error:
            return Reply(type(error).__name__, str(error)[:400])

    def _apply(self, given: tuple[Any, ...]) -> Reply:
        arguments = [convert(each) for convert, each in zip(self._converters, given, strict=False)]
        generators = [each for each in arguments if isinstance(each, np.random.Generator)]
        arrays = {place: arguments[place] for place in self._axes if place < len(arguments)}
        surplus = {place: np.shape(array)[: -self._axes[place]] for place, array in arrays.items()}
        batch = np.broadcast_shapes(*surplus.values())
        if not batch:
            return Reply(value=self._reference(*arguments), generators=generators)
        # Such as `euclidean(X, query)`, from a student whose own function works row by row.
        results = []
        for index in np.ndindex(batch):
            for place, array in arrays.items():
                arguments[place] = np.broadcast_to(array, batch + array.shape[len(surplus[place]) :])[index]
            results.append(self._reference(*arguments))
        value = np.reshape(results, batch + np.shape(results[0]))
        return Reply(value=value, generators=generators, batched=True)


def model_answers(solutions: Solutions) -> dict[str, ModelAnswer]:
    """One for each exercise."""
    return {
        name: ModelAnswer(name, getattr(solutions.reference, name), solutions.exercise(name).examples)
        for name in solutions.names
    }


@dataclass
class StandIn:
    """Stands for one function of one student, during one attempt."""

    order: Order
    model: ModelAnswer
    called: bool = False

    def answer(self, arguments: tuple[Any, ...]) -> Reply:
        """The reply to one call."""
        self.called = True
        return self.model.reply(arguments)


def _holds_something(call: Call) -> bool:
    if isinstance(call.value, np.ndarray):
        return call.value.size > 0
    return not isinstance(call.value, list | tuple | set) or len(call.value) > 0
