# The course for those who use conda, which provides Python. pip installs the locked libraries.
name: slem
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[course]
