"""What the classifiers share: their base class, members, routing, types and common solvers."""
