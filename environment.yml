# The course's environment. Binder reads the copy in binder/, and a test keeps the two equal.
# It leaves out slem itself: after activating it, run `pip install --no-deps --editable .`
name: slem
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  # The package
  - joblib>=1.4
  - numpy>=2.0
  - pandas>=3
  - python-dateutil>=2.8.2
  - scikit-learn>=1.6
  - scipy>=1.13
  - tqdm>=4.66
  # The chapters
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - jupytext>=1.17
  - matplotlib-base>=3.10
  - scikit-posthocs>=0.11
