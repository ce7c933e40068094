"""What a course folder keeps: the log, the files and nbgrader's gradebook."""
