"""One content model, written as a deck, a web page or a workbook."""
