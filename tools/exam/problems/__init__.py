"""The kinds of problem. A topic's module draws the numbers, and its YAML file has the wording.

A kind is a function of a random generator. It returns its local variables, which the entry of the
same name in the YAML file shows between `<<` and `>>`. It calls `require` to reject a draw.
"""
