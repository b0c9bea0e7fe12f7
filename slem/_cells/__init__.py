"""How a cell spells a number, which the file readers and the preprocessor must agree on."""
