/* Replaces 81 kB of Bootstrap. `theme/menus.js` opens the menus, and the browser shows the tooltips. */
