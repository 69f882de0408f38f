"""Compares the intervals of `rsa compare --bootstrap FACTOR --json` with those of rsatoolbox.

Arguments: that command's output, and the models and the subjects as HDF5 files of rsatoolbox. For each model, it prints
both intervals and the difference of each limit in units of its Monte Carlo error. That error is estimated by
resampling rsatoolbox's own resamples, and is multiplied by sqrt(2) because both programs have it.
"""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from rsatoolbox import inference
from rsatoolbox.model import ModelFixed
from rsatoolbox.rdm import RDMs, load_rdm

EVALUATORS = {
    "subjects": inference.eval_bootstrap_rdm,
    "stimuli": inference.eval_bootstrap_pattern,
    "both": inference.eval_dual_bootstrap,
}
METHODS = {"tau-a": "tau-a", "spearman": "spearman", "pearson": "corr"}
ERROR_REPLICATE_COUNT = 500


def run_bootstrap(models: RDMs, subjects: RDMs, factor: str, method: str, resample_count: int) -> inference.Result:
    warnings.simplefilter("ignore")
    np.random.seed(1)
    fixed_models = [ModelFixed(str(index), vector) for index, vector in enumerate(models.get_vectors())]
    return EVALUATORS[factor](
        fixed_models, RDMs(subjects.get_vectors()), method=METHODS[method], N=resample_count, verbose=-1
    )


def estimate_monte_carlo_error(result: inference.Result, factor: str) -> np.ndarray:
    """Returns the standard error of each limit, indexed by limit and then by model."""
    generator = np.random.default_rng(1)
    replicates = []
    for _ in range(ERROR_REPLICATE_COUNT):
        evaluations = generator.choice(result.evaluations, len(result.evaluations))
        variances = (
            np.array([np.cov(evaluations[:, :, 0, 0, index].T) for index in range(3)])
            if factor == "both"
            else np.cov(evaluations.T)
        )
        replicate = inference.Result(
            result.models,
            evaluations,
            result.method,
            result.cv_method,
            result.noise_ceiling,
            variances,
            result.dof,
            n_rdm=None if factor == "stimuli" else result.n_rdm,
            n_pattern=None if factor == "subjects" else result.n_pattern,
        )
        replicates.append(replicate.get_ci(0.95))
    return np.std(replicates, axis=0, ddof=1)


def print_comparison(report: dict[str, Any], result: inference.Result) -> None:
    limits = np.array([[model["bootstrap"][limit] for model in report["models"]] for limit in ("low", "high")])
    expected_limits = np.array(result.get_ci(0.95))
    errors = np.sqrt(2) * estimate_monte_carlo_error(result, report["bootstrap"]["factor"])
    z_scores = (limits - expected_limits) / errors
    with np.printoptions(precision=4, suppress=True):
        for index, model in enumerate(report["models"]):
            print(model["name"], limits[:, index], "rsatoolbox", expected_limits[:, index], "z", z_scores[:, index])
    print(f"Largest difference {np.abs(limits - expected_limits).max():.4f}, largest error {errors.max():.4f}")
    print(f"Largest |z| {np.abs(z_scores).max():.2f}, root mean square of z {np.sqrt(np.mean(z_scores**2)):.2f}")


def main() -> None:
    report = json.loads(Path(sys.argv[1]).read_text())
    models, subjects = load_rdm(sys.argv[2]), load_rdm(sys.argv[3])
    start_time = time.process_time()
    result = run_bootstrap(
        models, subjects, report["bootstrap"]["factor"], report["method"], report["bootstrap"]["resamples"]
    )
    print(f"rsatoolbox took {time.process_time() - start_time:.1f} s of CPU time")
    print_comparison(report, result)


if __name__ == "__main__":
    main()
