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
    # So does a lecture's screen, where release 0.2's SECTION.N is not today's SECTION--N.
    coursekit_moved_screens:
      chapters/evaluation:
        confidence-intervals.1: screen-confidence-interval
        confidence-intervals.2: confidence-intervals--1
        bayes-risk-and-generalisation-bounds.2: screen-upper-bound
        the-bias-variance-decomposition.3: proof-of-the-decomposition--1
        the-bias-variance-decomposition.4: proof-of-the-decomposition--2
        the-bias-variance-decomposition.5: proof-of-the-decomposition--3
        the-bootstrap.1: screen-out-of-bag
        roc-and-auc.1: the-auc-as-a-probability--1
        mcnemar-s-test.1: the-chi-squared-approximation--1
      chapters/vc_dimension:
        empirical-risk-minimisation.2: screen-erm
        hoeffding-s-inequality.2: screen-markov
        hoeffding-s-inequality.3: screen-hoeffding-for-gap
        hoeffding-s-inequality.4: screen-confidence
        the-finite-class-bound.3: screen-how-many-samples
        shattering-and-vc-dimension.1: screen-capacity
        shattering-and-vc-dimension.2: screen-two-steps
        lines-and-hyperplanes.1: screen-radon
        lines-and-hyperplanes.2: from-the-plane-to-any-dimension--1
        lines-and-hyperplanes.3: from-the-plane-to-any-dimension--2
        the-growth-function.1: screen-cover
        sauer-s-lemma.1: screen-sauer
        the-ghost-sample-and-the-swap.1: screen-vc-tail
        approximation-and-estimation-error.1: screen-two-errors
        approximation-and-estimation-error.2: approximation-and-estimation-error--1
        structural-risk-minimisation.1: screen-srm
        pac-learning.2: screen-pac-sizes
        no-free-lunch.1: screen-nfl
        no-free-lunch.2: screen-inductive-bias
      chapters/matrix_calculus:
        a-tempting-guess.1: screen-squared-loss
        the-gradients-of-a-product.2: screen-guess-corrected
        the-gradient-as-steepest-ascent.1: screen-directional-derivative
        the-gradient-as-steepest-ascent.2: the-gradient-as-steepest-ascent--1
        positive-definite-matrices.2: screen-eigenvalues-by-hand
        lagrange-multipliers.1: screen-lagrangian
        lagrange-multipliers.2: lagrange-multipliers--1
        lagrange-multipliers.3: lagrange-multipliers--2
        checking-a-gradient.2: truncation-error-and-rounding-error--1
      chapters/lda:
        the-trace-criterion.1: screen-sum-of-scores
        step-1-whiten.1: screen-whitening-matrix
        the-nearest-centre.1: screen-distance-by-coordinates
        the-nearest-centre.2: the-nearest-centre--1
        the-gaussian-model.1: screen-gaussian-density
        the-gaussian-model.2: screen-posterior
        the-gaussian-model.3: the-gaussian-model--1
        the-gaussian-model.4: the-gaussian-model--2
        the-gaussian-model.5: the-gaussian-model--3
        the-bayes-threshold.3: scatters-or-covariances--1
      chapters/logistic_regression:
        from-score-to-probability.1: screen-sigmoid
        boundaries-and-thresholds.1: screen-threshold-on-the-score
        the-gradient-of-cross-entropy.1: screen-error-times-feature
        the-gradient-of-cross-entropy.2: screen-sigmoid-slope
        why-not-squared-loss.1: screen-vanishing-gradient
        the-hessian-and-convexity.1: screen-curvature
        the-hessian-and-convexity.2: the-hessian-and-convexity--1
        l1-regularisation-and-sparsity.1: screen-l1-condition
        l1-regularisation-and-sparsity.2: screen-proximal
        softmax.2: screen-softmax-loss
        softmax.3: softmax--2
        from-the-loss-to-the-scores.1: screen-all-routes
        from-the-loss-to-the-scores.2: from-the-loss-to-the-scores--1
        from-the-loss-to-the-scores.3: from-the-loss-to-the-scores--2
      chapters/svm:
        the-maximum-margin.1: screen-functional-margin
        the-maximum-margin.2: the-maximum-margin--1
        the-maximum-margin.3: the-maximum-margin--2
        the-soft-margin-and-the-hinge-loss.1: screen-soft-margin
        the-soft-margin-and-the-hinge-loss.2: the-soft-margin-and-the-hinge-loss--1
        subgradient-descent.2: screen-shrinking-rate
        the-dual-problem.1: screen-slack
        the-dual-problem.2: the-dual-problem--1
        the-dual-problem.3: screen-stationarity
        the-dual-problem.4: the-dual-problem--2
        sequential-minimal-optimisation.2: deriving-the-smo-step--1
        why-a-wide-margin-generalises.3: what-the-margin-does-not-tell-us--1
        the-polynomial-kernel.2: the-polynomial-kernel--1
        support-vector-regression.2: support-vector-regression--1
        probabilities-by-platt-scaling.1: screen-platt-model
        probabilities-by-platt-scaling.2: probabilities-by-platt-scaling--1
    # So does an equation: its number in release 0.2, and its number today.
    coursekit_moved_equations: {
      "1.11": "1.12", "1.12": "1.13", "1.13": "1.16", "1.14": "1.17", "1.15": "1.18",
      "1.16": "1.19", "1.17": "1.20", "1.18": "1.21", "1.19": "1.22", "1.20": "1.23",
      "1.21": "1.24", "1.22": "1.25", "1.23": "1.26",
      "2.4": "2.5", "2.5": "2.6", "2.6": "2.7", "2.7": "2.8", "2.8": "2.11", "2.9": "2.12",
      "2.10": "2.15", "2.11": "2.17", "2.12": "2.18", "2.13": "2.19", "2.14": "2.20",
      "2.15": "2.21", "2.16": "2.22", "2.17": "2.23", "2.18": "2.24", "2.19": "2.25",
      "3.19": "3.20", "3.20": "3.21", "3.21": "3.23", "3.22": "3.26", "3.23": "3.27",
      "3.24": "3.28", "3.25": "3.30", "3.26": "3.31",
      "4.12": "4.13", "4.13": "4.14", "4.14": "4.15", "4.15": "4.16", "4.16": "4.20",
      "4.17": "4.19", "4.18": "4.23", "4.19": "4.24",
      "5.24": "5.26",
      "6.4": "6.6", "6.5": "6.7", "6.6": "6.8", "6.7": "6.9", "6.8": "6.10", "6.9": "6.11",
      "6.10": "6.12", "6.11": "6.13", "6.12": "6.14", "6.13": "6.17", "6.14": "6.18",
      "6.15": "6.19", "6.16": "6.20", "6.17": "6.21", "6.18": "6.22", "6.19": "6.23",
      "6.20": "6.24", "6.21": "6.25", "6.22": "6.27", "6.23": "6.28", "6.24": "6.29",
    }
