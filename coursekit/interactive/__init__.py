"""What figures, playgrounds, drills and cells share, such as controls and the palette."""
