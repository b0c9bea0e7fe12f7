"""`make slides`: reveal.js decks, from outlines that point into the chapters."""
