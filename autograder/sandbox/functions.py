"""The student's side of calling a notebook's functions, with stand-ins for the earlier ones."""

import inspect
import linecache
import marshal
import pickle
import re
from typing import Any

from autograder.sandbox.channel import StudentEnd
from autograder.sandbox.shell import fix_randomness
from autograder.sandbox.stand_ins import Order, Reply, StandIns
from autograder.sandbox.variants import Variants
from autograder.selfcheck import plain
from autograder.selfcheck.calling import report_call
from autograder.selfcheck.names import inspect_names, own_functions
from autograder.selfcheck.tripwires import Tripwires

MAX_REPLIES = 1000
MAX_REMEMBERED_BYTES = 20_000


class Functions:
    """The runner fills in the public attributes as the cells run."""

    def __init__(self, channel: StudentEnd, namespace: dict[str, Any], tripwires: Tripwires) -> None:
        self._channel, self._namespace, self._tripwires = channel, namespace, tripwires
        self.own: dict[str, Any] = {}
        """The last function that the notebook itself defined under each name."""
        self.broken: dict[str, dict[str, str]] = {}
        self.tools: set[str] = set()
        self.bound_by: dict[str, tuple[str, int]] = {}
        self.answers: dict[str, Any] = {}
        self._stand_ins = StandIns(namespace, tripwires, self._ask_judge)
        self._replies: dict[bytes, bytes] = {}
        self._variants: dict[str, Variants] = {}

    def settle(self) -> None:
        """Called once all cells have run. An answer's name may have been used for a variable since."""
        self._namespace.update(self.answers)

    def is_own(self, value: Any) -> bool:
        """Whether this is a function that the notebook defined."""
        try:
            return callable(value) and getattr(inspect.unwrap(value), "__globals__", None) is self._namespace
        except Exception:
            return False

    def call(
        self, name: str, pickled_args: bytes, repeat: int, orders: list[Order] | None, variant: int | None
    ) -> dict[str, Any]:
        """The first call of an attempt brings the orders for its stand-ins."""
        self._begin(orders)
        if name not in self.answers:
            return self.broken.get(name, {"error": "Missing"})
        self._tripwires.clear()
        if variant is None:
            report = report_call(self.answers[name], pickled_args, repeat)
        else:
            report = self._variants_of(name).call(variant, pickled_args, repeat)
        return self._root_cause(report) | self._tripwires.report()

    def names(self, name: str) -> dict[str, Any]:
        """The fields of `Names`."""
        self._begin([])
        names = inspect_names(self.answers.get(name), self._namespace, self.tools)
        for each in names.rebound:
            names.rebindings.append(linecache.getline(*self.bound_by.get(each, ("", 0))).strip())
        return vars(names)

    def search(self, name: str, numbers: list[int], pickled_args: bytes, orders: list[Order] | None) -> dict[str, Any]:
        """See `Variants.search`."""
        self._begin(orders)
        return {"results": self._variants_of(name).search(numbers, pickled_args)}

    def describe_variant(self, name: str, number: int) -> dict[str, Any]:
        """See `Variants.describe`."""
        return self._variants_of(name).describe(number)

    def _begin(self, orders: list[Order] | None) -> None:
        if orders is None:
            return
        fix_randomness()
        # The judge must see each attempt use its stand-ins.
        self._replies.clear()
        self._stand_ins.remove()
        self.settle()
        for order in orders:
            self._stand_ins.install(order, self.answers.get(order.name))

    def _root_cause(self, report: dict[str, Any]) -> dict[str, Any]:
        """A helper's name is unknown if Python could not read or run its `def`."""
        unknown = re.match(r"name '(\w+)'", report["detail"]) if report.get("error") == "NameError" else None
        if unknown and unknown[1] in self.broken:
            return {**self.broken[unknown[1]], "inside": unknown[1]}
        return report

    def _variants_of(self, name: str) -> Variants:
        if name not in self._variants:
            # The other exercises have hints of their own.
            others = [answer for each, answer in self.answers.items() if each != name]
            reached = own_functions(self.answers.get(name), self._namespace, avoiding=others)
            self._variants[name] = Variants(self.answers.get(name), reached)
        return self._variants[name]

    def _ask_judge(self, name: str, arguments: tuple[Any, ...]) -> Reply:
        # A loop that has settled asks the same again and again.
        message = {"stand_in": name, "arguments": plain.encode(arguments)}
        key = marshal.dumps(message, 2)
        if key not in self._replies:
            if len(self._replies) >= MAX_REPLIES or len(key) > MAX_REMEMBERED_BYTES:
                self._replies.clear()
            self._channel.send(message)
            self._replies[key] = pickle.dumps(self._channel.receive())
        return pickle.loads(self._replies[key])
