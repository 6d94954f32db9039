"""A file a page, or a folder where the page has parts of its own."""
