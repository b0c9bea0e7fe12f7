"""What `slem.decisions` needs besides its ideas: any model's answers, costs, and advice."""
