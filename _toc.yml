format: jb-book
root: chapters/index
parts:
  - caption: Chapters
    numbered: 2
    chapters:
      - file: chapters/evaluation
      - file: chapters/vc_dimension
      - file: chapters/matrix_calculus
      - file: chapters/lda
      - file: chapters/logistic_regression
      - file: chapters/svm
      - file: chapters/capstone
        title: Capstone
      - file: chapters/playground
  - caption: Exercises
    chapters:
      - file: chapters/exercises/evaluation
        title: Model evaluation
      - file: chapters/exercises/vc_dimension
        title: VC dimension
      - file: chapters/exercises/matrix_calculus
        title: Matrix calculus
      - file: chapters/exercises/lda
        title: LDA
      - file: chapters/exercises/logistic_regression
        title: Logistic regression
      - file: chapters/exercises/svm
        title: SVM and kernels
  - caption: Appendices
    chapters:
      - file: chapters/appendix/notation
      - file: chapters/appendix/glossary
      - file: chapters/appendix/reference
      - file: chapters/appendix/sources
