"""The one plot style."""

import logging
from typing import Any

from cycler import cycler
from matplotlib.font_manager import get_font_names

from coursekit.interactive.palette import LIGHT, SERIES

_CHINESE = (
    "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Noto Sans CJK JP",
    "Noto Sans SC", "Source Han Sans SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "SimHei",
    "Arial Unicode MS", "Droid Sans Fallback",
)  # fmt: skip
FALLBACK = sorted({*get_font_names()} & {*_CHINESE}, key=_CHINESE.index)[:1]
"""An installed font for Chinese, if there is one. Matplotlib's own has no such letters."""

# Many of these have no bold, and Matplotlib would say so under any figure that has a title.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: not any(f"for {name}, now using" in record.getMessage() for name in FALLBACK)
)

RC: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "coursekit",
    "font.family": ["DejaVu Sans", *FALLBACK],  # a page shows a narrower font than is measured
    "font.size": 10.5,
    "text.color": LIGHT["ink"],
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.facecolor": "none",
    "axes.edgecolor": LIGHT["muted"],
    "axes.labelcolor": LIGHT["ink"],
    "axes.labelsize": 11,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.color": LIGHT["muted"],
    "ytick.color": LIGHT["muted"],
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "xtick.major.size": 3,
    "ytick.major.size": 3,
    "ytick.major.pad": 2,
    "grid.color": LIGHT["faint"],
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "image.interpolation": "none",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.loc": "upper right",  # "best" is slow, and jumps as a control moves
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.35,
    "legend.borderpad": 0.2,
}
