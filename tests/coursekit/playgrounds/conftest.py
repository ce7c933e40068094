import pytest

from coursekit.figures import Slider
from coursekit.playgrounds import Handle, Preset, playground


@pytest.fixture
def toy():
    @playground(
        "A toy",
        presets={"Two": Preset([[0, 0], [1, 2]], [0, 1], (-5, 5), (-4, 4))},
        names=["a", "b", "c"],
        most=8,
        tip=Handle("ω", (1, 1)),
        k=Slider("k", {"one": 1, "nothing": 0}),
    )
    def toy(plane, X, y, names, tip, k):
        plane.title(names[0], {names[1]: "orange"})
        return {"sum": X.sum() / k, "tip": tip, names[0]: {"count": len(y), "name": names[1]}}

    return toy
