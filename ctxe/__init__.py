"""Ask a codebase a question, and get a short answer with checked citations."""

__version__ = "0.1.0"
__all__ = ["CtxeError", "InvalidParams", "Workspace", "__version__"]

# Every hook call and worker imports this file, so it loads nothing, not even typing, until a name is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ctxe.api import Workspace
    from ctxe.system.errors import CtxeError, InvalidParams
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'ctxe' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("ctxe.api" if name == "Workspace" else "ctxe.system.errors"), name)
