"""What the commands do, as functions. Each module here has one of them, which Python calls too.

The names are imported on first use, so that `stats` need not load the engine.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "run": "running",
    "dry_run": "running",
    "read_results": "running",
    "check": "checking",
    "Checked": "checking",
    "explain": "explaining",
    "cost_of_explaining": "explaining",
    "audit": "auditing",
    "rank": "placing",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
