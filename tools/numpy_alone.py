"""Importing this leaves a Python with no package but NumPy and our own, as in the page."""

import sys

_KEPT = {*sys.stdlib_module_names, "numpy", "mlcore", "coursekit"}


class _NothingElse:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        top = name.partition(".")[0]
        if top not in _KEPT and top[0] != "_":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


sys.meta_path.insert(0, _NothingElse())
