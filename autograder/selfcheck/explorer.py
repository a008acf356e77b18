"""A picture with controls. Where widgets are missing, it is a still picture."""

from __future__ import annotations

import base64
import functools
import inspect
import io
from collections.abc import Callable, Iterable
from typing import Any

DOTS_PER_INCH = 80
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def explore(draw: Callable[..., object], /, *data: Any, **controls: Iterable[Any]) -> None:
    """Show `draw(*data, **values)` with a control for each keyword: a slider for numbers, buttons for words.

    A control starts at the default of its parameter in `draw`, or else at its first value.
    `draw` makes one Matplotlib figure, and does not show it.
    """
    import matplotlib.pyplot as plt

    options = {name: [_tidy(value) for value in values] for name, values in controls.items()}
    start = {name: _first_value(draw, name, values) for name, values in options.items()}
    if not _in_notebook():
        draw(*data, **start)
        plt.show()
        return

    @functools.cache
    def picture(**values: Any) -> bytes:
        with plt.ioff():
            draw(*data, **values)
            image = io.BytesIO()
            plt.savefig(image, format="png", dpi=DOTS_PER_INCH)
            plt.close()
        return image.getvalue()

    from IPython.display import display

    # A page that cannot show the widget takes the picture from the same bundle.
    bundle: dict[str, Any] = {"image/png": base64.b64encode(picture(**start)).decode()}
    try:
        bundle[WIDGET_VIEW] = _widget(picture, options, start)._repr_mimebundle_()[WIDGET_VIEW]
    except ImportError:
        print("This is a still picture. To move it, install ipywidgets.")
    bundle["text/plain"] = "Run this cell to get the picture and its controls."
    display(bundle, raw=True)


def _tidy(value: Any) -> Any:
    """So that a slider says 0.3, and not 0.30000000000000004."""
    value = value.item() if hasattr(value, "item") else value
    return float(f"{value:.6g}") if isinstance(value, float) else value


def _first_value(draw: Callable[..., object], name: str, values: list[Any]) -> Any:
    parameter = inspect.signature(draw).parameters.get(name)
    return parameter.default if parameter and parameter.default in values else values[0]


def _in_notebook() -> bool:
    try:
        from IPython import get_ipython
    except ImportError:
        return False
    return hasattr(get_ipython(), "kernel")


def _widget(picture: Callable[..., bytes], options: dict[str, list[Any]], start: dict[str, Any]) -> Any:
    import ipywidgets

    image = ipywidgets.Image(value=picture(**start), layout={"max_width": "100%", "align_self": "flex-start"})
    problem = ipywidgets.Label()
    controls = {}
    for name, values in options.items():
        kind = ipywidgets.ToggleButtons if isinstance(values[0], str) else ipywidgets.SelectionSlider
        label = name.replace("_", " ")
        controls[name] = kind(options=values, value=start[name], description=label)
        controls[name].style.description_width = "initial"

    def redraw(_: object) -> None:
        # An error in a widget's callback would otherwise be shown nowhere.
        try:
            image.value = picture(**{name: control.value for name, control in controls.items()})
            problem.value = ""
        except Exception as error:
            problem.value = f"No picture for these values. {type(error).__name__}: {error}"

    for control in controls.values():
        control.observe(redraw, "value")
    return ipywidgets.VBox([*controls.values(), image, problem])
