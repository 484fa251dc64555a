"""Run by a bundle's own Python: predictions.py PROJECT OUT writes every model's predictions and intervals."""

import sys

import numpy as np
import rockcast_start  # noqa: F401

from engine.prediction.batch import predict_table
from engine.project.file import load

project = load(sys.argv[1])
result = project.study_named().result
estimates = [predict_table(result, project.table, model.key).estimates for model in result.models]
np.save(sys.argv[2], [(each.predicted, each.lower, each.upper) for each in estimates])
