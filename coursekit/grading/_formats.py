"""Lets nbgrader's own Generate read a master. Courses name this in `nbgrader_config.py`."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from coursekit.grading.setting.master import seeded
from coursekit.grading.setting.roles import for_nbgrader
from coursekit.grading.store.folder import Assignment


class Convert(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        root = Path(resources["metadata"]["path"]).parents[1]
        assignment = Assignment(root, resources["nbgrader"]["assignment"])
        return for_nbgrader(seeded(nb, assignment)), resources
