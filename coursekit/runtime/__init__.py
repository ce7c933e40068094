"""Python for the page: what `coursekit runtime` fetches, and what runs in the browser's worker."""
