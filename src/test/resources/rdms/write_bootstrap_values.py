"""Writes bootstrap.json: small RDMs with ties, the resamples that rsatoolbox drew, and its results for them."""

import json
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from rsatoolbox import inference
from rsatoolbox.model import ModelFixed
from rsatoolbox.rdm import RDMs

SUBJECT_COUNT, STIMULUS_COUNT, RESAMPLE_COUNT = 3, 14, 20
EVALUATORS = {
    "SUBJECTS": inference.eval_bootstrap_rdm,
    "STIMULI": inference.eval_bootstrap_pattern,
    "BOTH": inference.eval_dual_bootstrap,
}
METHODS = {"TAU_A": "tau-a", "SPEARMAN": "spearman", "PEARSON": "corr"}

warnings.simplefilter("ignore")
generator = np.random.default_rng(3)
signal = generator.integers(1, 1000, STIMULUS_COUNT * (STIMULUS_COUNT - 1) // 2)
subjects = np.array([signal + generator.integers(0, 900 * (index + 1), signal.size) for index in range(SUBJECT_COUNT)])
models = np.array([signal + generator.integers(0, 1500, signal.size), signal // 400 + 1, subjects[2] // 100 + 1])
draws = {count: generator.integers(0, count, (RESAMPLE_COUNT, count)) for count in (SUBJECT_COUNT, STIMULUS_COUNT)}
draws[SUBJECT_COUNT][0] = 1


def compute_results(factor: str, method: str) -> dict[str, Any]:
    iterators = {count: iter(rows) for count, rows in draws.items()}
    with mock.patch("numpy.random.randint", lambda _low, high, size: next(iterators[high])):
        result = EVALUATORS[factor](
            [ModelFixed(str(index), model.astype(float)) for index, model in enumerate(models)],
            RDMs(subjects.astype(float)),
            method=METHODS[method],
            N=RESAMPLE_COUNT,
            verbose=-1,
        )
    low, high = result.get_ci(0.95)
    values = {
        "low": low,
        "high": high,
        "pZero": result.test_zero(),
        "pCeiling": result.test_noise(),
        "pPairs": result.test_pairwise()[np.triu_indices(len(models), 1)],
        "ceiling": result.noise_ceiling.reshape(2, -1).mean(axis=1),
    }
    return {key: np.round(value, 10).tolist() for key, value in values.items()}


contents = {
    "models": models.tolist(),
    "subjects": subjects.tolist(),
    "subjectCounts": [np.bincount(row, minlength=SUBJECT_COUNT).tolist() for row in draws[SUBJECT_COUNT]],
    "stimulusCounts": [np.bincount(row, minlength=STIMULUS_COUNT).tolist() for row in draws[STIMULUS_COUNT]],
} | {f"{factor} {method}": compute_results(factor, method) for factor in EVALUATORS for method in METHODS}
lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items()]
Path(__file__).with_name("bootstrap.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
