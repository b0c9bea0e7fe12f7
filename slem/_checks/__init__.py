"""The input rules: labels, features, options and memory."""
