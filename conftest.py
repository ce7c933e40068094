import os

import pytest

# Kernels inherit this. Without it nbval lets a NumPy warning pass in a drawing cell.
os.environ["PYTHONWARNINGS"] = "error::RuntimeWarning"
# Our matrices are small, and BLAS threads that wait for a busy core can stall a fit for minutes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

collect_ignore_glob = ["tests/*.ipynb"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Run each notebook once, and start with the slow files, so that the workers end together."""
    if os.environ.get("CI"):
        marks = (mark for item in items for mark in item.iter_markers("nbval_of"))
        covered = {config.rootpath / name for mark in marks for name in mark.kwargs["notebooks"]}
        config.hook.pytest_deselected(items=[item for item in items if item.path in covered])
        items[:] = [item for item in items if item.path not in covered]
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
