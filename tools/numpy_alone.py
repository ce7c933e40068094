"""Importing this leaves a Python with only the packages that the page has."""

from coursekit.cells.rehearsal import hide_other_packages

hide_other_packages()
