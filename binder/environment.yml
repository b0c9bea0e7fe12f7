# Binder's Python. postBuild installs the course, since Binder reads this before it has the checkout.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
