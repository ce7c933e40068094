/* Replaces the theme's 1.5 MB icon script. The theme's icon font draws the same icons. */
