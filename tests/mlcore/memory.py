import contextlib
import tracemalloc


@contextlib.contextmanager
def peak_under(megabytes):
    """Fails if the block ever holds more than this much new memory."""
    tracemalloc.start()
    try:
        yield
        peak = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    assert peak < megabytes
