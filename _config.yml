title: The Mathematics of Classical Machine Learning
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", "_build", "coursekit", "mlcore", "tests", "docs", "node_modules", "*.md"]

# Set the URL to turn on the launch and source buttons.
repository:
  url: ""
  branch: main

launch_buttons:
  binderhub_url: https://mybinder.org
  notebook_interface: jupyterlab

execute:
  execute_notebooks: cache
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  extra_extensions: [coursekit.book]
  recursive_update: true
  config:
    language: en
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # otherwise a second search box
      footer_content_items: []
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast
    # A renamed section keeps its old address, so that shared links still arrive.
    coursekit_former_headings:
      chapters/appendix/instructors:
        The term: From nothing to grades
        Plans for a term: Instructors' guide
        Six weeks: Instructors' guide
        Twelve weeks: Instructors' guide
      chapters/evaluation:
        A test error is random: Risk and test error
        How far off might it be?: Confidence intervals
        A floor and a ceiling: Bayes risk and generalisation bounds
        Bias, variance and noise: The bias-variance decomposition
        The leaderboard: Overfitting the test set
        Two kinds of error: Performance measures
        Two fitted models: McNemar's test
        Two learners: Comparing two learners
        Five times two folds: The 5x2cv test
        Many data sets: Comparing learners on many data sets
      chapters/vc_dimension:
        Two risks: Empirical risk minimisation
        One hypothesis: Hoeffding's inequality
        The best of many: The finite-class bound
        Shattering: Shattering and VC dimension
        Counting labellings: The growth function
        Choosing the capacity: Approximation and estimation error
        Why deep networks escape: Why the bounds say little about deep networks
      chapters/matrix_calculus:
        One entry at a time: Jacobians and gradients
        Reading the other layout: Numerator and denominator layout
        More than two axes: Derivatives as tensors
        Copies that cost nothing: Broadcasting
        Through a product: The gradients of a product
      chapters/lda:
        Shadows on a line: Projection onto a line
        Turn ω: Comparing directions
        The best direction: Fisher's direction
        The right criterion: The trace criterion
        A ratio that looks the same: The ratio of traces
        How many directions?: Supervised dimension reduction
        Unequal classes: The Gaussian model
        From the formulas to a program: "Second reading: From the formulas to a program"
      chapters/logistic_regression:
        From likelihood to loss: Maximum likelihood
        Error times feature: The gradient of cross-entropy
        From the formulas to a program: "Second reading: From the formulas to a program"
        Curvature: "Second reading: The softmax Hessian"
      chapters/svm:
        The widest band: The maximum margin
        The hinge loss: The soft margin and the hinge loss
        Descending the primal: Subgradient descent
        Three kinds of point: Support vectors and the three kinds of point
        Climbing the dual: Sequential minimal optimisation
        Lifting the data: Feature maps
        From the formulas to a program: "Second reading: From the formulas to a program"
