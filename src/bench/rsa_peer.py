"""Times rsatoolbox and SciPy on the RDMs that RsaBenchmark wrote: scores, noise ceiling and pairwise model tests.

Arguments: a file of big-endian doubles, the number of models, and the number of subjects. For each line of input,
it prints the elapsed seconds, the first model's mean score and the lower bound of the noise ceiling.
"""

import itertools
import sys
import time
import warnings

import numpy as np
import rsatoolbox
from scipy import stats


def main() -> None:
    warnings.simplefilter("ignore")
    model_count, subject_count = int(sys.argv[2]), int(sys.argv[3])
    rdms = np.fromfile(sys.argv[1], ">f8").astype(float).reshape(model_count + subject_count, -1)
    for _ in sys.stdin:
        start_time = time.perf_counter()
        subject_rdms = rsatoolbox.rdm.RDMs(rdms[model_count:])
        scores = rsatoolbox.rdm.compare(rsatoolbox.rdm.RDMs(rdms[:model_count]), subject_rdms, "tau-a")
        lower_ceiling, _upper_ceiling = rsatoolbox.inference.boot_noise_ceiling(subject_rdms, "tau-a")
        stats.false_discovery_control([stats.wilcoxon(a, b).pvalue for a, b in itertools.combinations(scores, 2)])
        print(time.perf_counter() - start_time, scores[0].mean(), lower_ceiling, flush=True)


if __name__ == "__main__":
    main()
