"""Self-organizing maps for tables. The names load on first use, so that the command starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from som_core.api import analyze, load
    from som_core.errors import SomError
    from som_core.maps.estimator import SOM
    from som_core.recipe import Recipe

__all__ = ["SOM", "Recipe", "SomError", "analyze", "load"]
_HOMES = {"SOM": "maps.estimator", "Recipe": "recipe", "SomError": "errors", "analyze": "api", "load": "api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
