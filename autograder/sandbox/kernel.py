"""IPython, set up as a kernel is under nbgrader, with its outputs and errors kept as data."""

import ast
import base64
import re
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib import pyplot
from traitlets.config import Config

from autograder.sandbox import statements
from autograder.sandbox.cell import Cell
from autograder.sandbox.channel import MAX_FIGURES
from autograder.sandbox.gaps import Gap, GapKind
from autograder.sandbox.output import CellOutput
from autograder.sandbox.watch import CELL_PREFIX, WATCH

# They install, wait for a person, or change how things look.
_IGNORED_MAGICS = ("pip", "conda", "mamba", "uv", "autoreload", "aimport", "config", "debug", "pdb")
_ONLY_SHOWS_OR_INSTALLS = re.compile(
    r"\s*(ls|dir|pwd|cat|head|tail|wc|echo|which|date|nvidia-smi|python3? (-V|--version)|pip3?|conda|\S+ -m pip)"
    r"\b[^>;&]*"
)


class _Compiler(CachingCompiler):
    next_name = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        # `%%capture` and `%run` run cells inside a cell.
        name, self.next_name = self.next_name, ""
        return name or f"{CELL_PREFIX}inner {hash(raw_code):x}>"


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.show(format_dict)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.show(data)

    def clear_output(self, wait: bool = False) -> None:
        if self.shell.output:
            self.shell.output.figures.clear()


class Kernel(InteractiveShell):
    display_formatter: Any
    extension_manager: Any
    supervisor: Cell | None = None
    output: CellOutput | None = None
    _renders_pictures: bool | None = None

    @classmethod
    def create(cls) -> Kernel:
        """The one shell of this process."""
        kernel = cls.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            compiler_class=_Compiler,
            displayhook_class=_LastValue,
            display_pub_class=_Publisher,
        )
        magics = kernel.magics_manager.magics
        magics["line"].update(dict.fromkeys(_IGNORED_MAGICS, lambda line: None))
        for kind in ("line", "cell"):
            magics[kind]["timeit"] = _once(kernel.find_magic("timeit", kind))
        kernel.extension_manager.loaded.add("autoreload")
        kernel.user_ns.update(exit=sys.exit, quit=sys.exit)
        kernel.render(pictures=False)
        return kernel

    def run_whole(self, source: str, filename: str) -> Any:
        """Runs a cell, and returns its last value."""
        self.compile.next_name = filename
        return self.run_cell(source, store_history=True).result

    def render(self, pictures: bool) -> None:
        """Chooses whether what is displayed becomes a picture, which is slow, or only text."""
        if pictures != self._renders_pictures:
            self._renders_pictures = pictures
            self.display_formatter.active_types = ["text/plain", "image/png"] if pictures else ["text/plain"]

    def end_cell(self) -> None:
        """Shows and closes the open figures, as `run_whole` does by itself."""
        if pyplot.get_fignums():
            self.events.trigger("post_execute")

    def show(self, data: dict[str, Any]) -> None:
        """Adds something displayed to the cell's output."""
        if self.output is None:
            return
        picture = data.get("image/png")
        if picture is None:
            self.output.write(f"{data.get('text/plain', '')}\n")
        elif len(self.output.figures) < MAX_FIGURES:
            self.output.figures.append(base64.b64encode(picture).decode() if isinstance(picture, bytes) else picture)

    def transform_cell(self, raw_cell: str) -> str:
        """Also takes the syntax of a newer Python."""
        return statements.as_python(super().transform_cell(raw_cell))

    async def run_ast_nodes(
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str = "last_expr", *args: Any, **kwargs: Any
    ) -> bool:
        """Runs the statements under the supervisor's eye, and returns whether one ended the cell."""
        if self.supervisor is None:
            return await super().run_ast_nodes(nodelist, cell_name, interactivity, *args, **kwargs)
        for node in statements.with_single_imports(nodelist):
            if self.supervisor.may_run(node):
                shown = interactivity if node is nodelist[-1] or interactivity == "all" else "none"
                await super().run_ast_nodes([node], cell_name, shown, *args, **kwargs)
            if not self.supervisor.may_go_on(node):
                return True
        return False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Reports the error in place of a traceback."""
        error = exc_tuple[1] if exc_tuple else sys.exception()
        if self.supervisor and error is not None:
            self.supervisor.failed(error)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        """As any other error."""
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def system(self, command: str) -> None:
        """`!command`."""
        print("Shell commands are not run at grading.")
        if not _ONLY_SHOWS_OR_INSTALLS.fullmatch(command):
            WATCH.note(Gap(GapKind.PROGRAM))

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """There is no window and no widget, so every backend is the inline one."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        """The inline backend needs no event loop."""


def _once(timeit: Any) -> Callable[..., Any]:
    """`%timeit` would repeat its code for seconds."""

    def magic(line: str, cell: str | None = None) -> Any:
        options = [f"{option} 1" for option in ("-n", "-r") if not re.search(rf"(^|\s){option} ?\d", line)]
        return timeit(" ".join([*options, line]), cell)

    return magic
