/* Replaces the theme's 1.5 MB icon script. `theme/icons.css` draws the icons. */
