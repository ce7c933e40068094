"""The course's colours, in both themes."""

# name: (light, dark). Figures are drawn in the light colour, and CSS swaps in the dark one.
PALETTE = {
    "ink": ("#1f2933", "#e4e7eb"),
    "muted": ("#616e7c", "#9aa5b1"),
    "faint": ("#d9dee3", "#3a444f"),
    "paper": ("#ffffff", "#181d24"),
    "blue": ("#0072b2", "#5cb3ea"),
    "orange": ("#d55e00", "#ff9a4d"),
    "green": ("#008a65", "#3fcfa0"),
    "purple": ("#a2459b", "#e094d6"),
    "gold": ("#a87900", "#e8cb4a"),
    "sky": ("#2f9fc4", "#9be0f2"),
    "red": ("#c1203f", "#ff7d8f"),
    "olive": ("#687a12", "#b3c95a"),
    "indigo": ("#4b3fb0", "#a59cff"),
    "brown": ("#7a5238", "#c9a284"),
}
LIGHT = {name: light for name, (light, _) in PALETTE.items()}
SERIES = tuple(LIGHT.values())[4:]

_DARK_THEMES = 'html[data-theme="dark"], body[data-jp-theme-light="false"], .vscode-dark'


def variables() -> str:
    """The colours as CSS variables, for the book, JupyterLab and VS Code."""
    light, dark = ("".join(f"--{k}:{v[i]};" for k, v in PALETTE.items()) for i in (0, 1))
    both = ":is(.explorer, .playground)"
    return f"{both}{{{light}}}\n@media screen{{:is({_DARK_THEMES}) {both}{{{dark}}}}}\n"
