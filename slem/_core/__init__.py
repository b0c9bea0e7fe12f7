"""What the paper and the toolkit share: the base class, the input rules and the format stamp."""
