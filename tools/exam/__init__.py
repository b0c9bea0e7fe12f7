"""`make exam`: a paper of pencil-and-paper problems with fresh numbers, and its worked key."""
