"""The kinds of link, one a file, behind the interface in `base`."""
