"""Find what a group really agrees on, and say where it does not."""

import importlib

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, which keeps start-up short.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Python binds a subpackage here when it is first imported, which would hide a function of the
# same name. Importing it now, while that costs nothing, lets us undo the binding for good.
for _name in ["audit"]:
    importlib.import_module(f"{__name__}.{_name}")
    del globals()[_name]
