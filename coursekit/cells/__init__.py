"""A chapter's cells in the page: what each needs from those above it, and running just that."""
