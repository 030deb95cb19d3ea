"""The learner's verdicts on findings: a line is corrected, or is right as it is. The note is never changed."""
