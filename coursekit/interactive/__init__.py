"""What figures, playgrounds and drills share: controls, the palette and the widgets' host."""
