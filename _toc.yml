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
  # The site's menu shows a chapter's practice, exercises and sheet under the chapter itself.
  - caption: Before an exam
    chapters:
      - file: chapters/practice/evaluation
        title: Model evaluation
      - file: chapters/practice/vc_dimension
        title: VC dimension
      - file: chapters/practice/matrix_calculus
        title: Matrix calculus
      - file: chapters/practice/lda
        title: LDA
      - file: chapters/practice/logistic_regression
        title: Logistic regression
      - file: chapters/practice/svm
        title: SVM and kernels
      - file: chapters/revision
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
  - caption: Formula sheets
    chapters:
      - file: chapters/sheets/evaluation
        title: Model evaluation
      - file: chapters/sheets/vc_dimension
        title: VC dimension
      - file: chapters/sheets/matrix_calculus
        title: Matrix calculus
      - file: chapters/sheets/lda
        title: LDA
      - file: chapters/sheets/logistic_regression
        title: Logistic regression
      - file: chapters/sheets/svm
        title: SVM and kernels
  - caption: Appendices
    chapters:
      - file: chapters/appendix/notation
      - file: chapters/appendix/typing
      - file: chapters/appendix/glossary
      - file: chapters/appendix/textbooks
      - file: chapters/appendix/reference
      - file: chapters/appendix/scikit_learn
      - file: chapters/appendix/sources
      - file: chapters/appendix/instructors
        title: Instructors' guide
      - file: chapters/appendix/plans
