"""Writes the files under tools/ with the libraries that users write them with, and their expected results.

Needs numpy, pandas, scipy, rsatoolbox, h5py, openpyxl and mat-io. Each row of tools/expected.tsv has a file, the
options of `rsa compare model.csv FILE`, and either each subject's Pearson r as NumPy computes it or a part of the
refusal.
"""

import json
import pathlib
import shutil

import h5py
import matio
import numpy as np
import pandas as pd
import rsatoolbox
from scipy import io, sparse
from scipy.spatial.distance import squareform

OUTPUT_DIRECTORY = pathlib.Path(__file__).parent / "tools"
NAMES = np.array(["ant", "bee", "cow", "dog", "eel", "fox"])
SUBJECTS = ["s1", "s2", "s3"]

random = np.random.default_rng(1)
model = squareform(random.permutation(15) / 20 + 0.2)
brains = np.array([squareform(squareform(model) + random.uniform(0, 1, 15)).round(3) for _ in SUBJECTS])
vectors = np.array([squareform(brain) for brain in brains])
order = np.array([3, 0, 5, 1, 4, 2])
shuffled = brains[:, order][:, :, order]
names = NAMES[order]
rows: list[str] = []


def compute_scores(*rdms: np.ndarray) -> str:
    return " ".join(f"{np.corrcoef(squareform(model), squareform(rdm))[0, 1]:.6f}" for rdm in rdms)


def expect(file_name: str, expected: str, options: str = "") -> str:
    """Records the expected result, and returns the path to write."""
    rows.append(f"{file_name}\t{options}\t{expected}")
    return str(OUTPUT_DIRECTORY / file_name)


FIRST, ALL, MEAN = compute_scores(brains[0]), compute_scores(*brains), compute_scores(brains.mean(0))
shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
OUTPUT_DIRECTORY.mkdir()
pd.DataFrame(model, NAMES, NAMES).to_csv(OUTPUT_DIRECTORY / "model.csv")

# pandas, wide form
frame = pd.DataFrame(shuffled[0], names, names)
frame.to_csv(expect("wide.csv", FIRST))
frame.to_csv(expect("wide-no-index.csv", FIRST), index=False)
frame.to_csv(expect("wide-no-header.csv", FIRST), header=False)
frame.to_csv(expect("wide-no-corner.csv", FIRST), index_label=False)
frame.to_csv(expect("wide-german.csv", FIRST), sep=";", decimal=",")
frame.rename_axis("stimulus").reset_index().to_csv(expect("wide-two-indices.csv", FIRST))
frame.sort_index(axis=1).to_csv(expect("wide-sorted-columns.csv", FIRST))
frame.where(np.triu(np.ones((6, 6), bool), 1)).to_csv(expect("wide-upper.csv", FIRST))
frame.where(np.tril(np.ones((6, 6), bool), -1)).iloc[1:, :-1].to_csv(expect("wide-lower-offset.csv", FIRST))
frame.where(np.tril(np.ones((6, 6), bool), -1)).to_csv(expect("wide-lower-no-header.csv", FIRST), header=False)
frame.assign(total=frame.sum()).to_csv(expect("wide-totals.csv", "Remove any totals"))
frame.to_excel(expect("wide.xlsx", FIRST), startrow=2, startcol=1)
(1 - frame / 2).to_csv(expect("correlations.csv", "--values similarity"))
expect("correlations.csv", FIRST, "--values similarity")
pd.DataFrame(brains[0]).to_csv(expect("wide-default-index.csv", FIRST))
pd.DataFrame(shuffled[0], order + 1, order + 1).to_csv(expect("wide-shuffled-numbers.csv", "--match number"))
expect("wide-shuffled-numbers.csv", FIRST, "--match number")
ids = [101, 205, 310, 412, 520, 633]
pd.DataFrame(brains[0], ids, ids).to_csv(expect("wide-ids-no-index.csv", "--match position"), index=False)
expect("wide-ids-no-index.csv", FIRST, "--match position")
with pd.ExcelWriter(expect("worksheets.xlsx", "--variable all")) as workbook:
    pd.DataFrame({"Notes": ["Pilot data"]}).to_excel(workbook, sheet_name="notes", index=False)
    for subject, rdm in zip(SUBJECTS, shuffled, strict=True):
        pd.DataFrame(rdm, names, names).to_excel(workbook, sheet_name=subject)
expect("worksheets.xlsx", ALL, "--variable all")
expect("worksheets.xlsx", FIRST, "--variable s1")

# pandas, condensed vectors
pd.Series(vectors[0]).to_csv(expect("vector.csv", FIRST))
pd.Series(vectors[0]).to_csv(expect("vector-no-index.csv", FIRST), index=False)
pd.DataFrame(vectors).to_csv(expect("vector-rows.csv", ALL))
pd.DataFrame(vectors, pd.Index([101, 102, 107], name="subject")).to_csv(expect("vector-rows-ids.csv", ALL))
pd.DataFrame(vectors.T, columns=SUBJECTS).to_csv(expect("vector-columns.csv", ALL))
pd.DataFrame(vectors.T, columns=[101, 102, 107]).to_csv(expect("vector-columns-ids.csv", ALL), index=False)
pd.DataFrame(vectors.T, pd.RangeIndex(1, 16, name="pair"), SUBJECTS).to_csv(expect("vector-columns-pair.csv", ALL))
labels = [f"{names[i]}_{names[j]}" for i, j in zip(*np.triu_indices(6, 1), strict=True)]
labelled = pd.DataFrame([squareform(rdm) for rdm in shuffled], SUBJECTS, labels)
labelled.to_csv(expect("vector-labelled-pairs.csv", ALL))
pd.DataFrame(vectors.T, columns=SUBJECTS).sample(frac=1, random_state=1).to_csv(
    expect("vector-shuffled-index.csv", "name no pairs")
)

# pandas, long form
frame.stack().to_csv(expect("long-stack.csv", FIRST))
frame.stack().to_excel(expect("long-stack.xlsx", FIRST))
frame.reset_index().melt("index").to_csv(expect("long-melt.csv", FIRST))
long = pd.DataFrame(
    [
        (subject, names[i], names[j], rdm[i, j], round(random.uniform(300, 900)))
        for subject, rdm in zip(SUBJECTS, shuffled, strict=True)
        for i, j in zip(*np.triu_indices(6, 1), strict=True)
    ],
    columns=["subject", "stim1", "stim2", "distance", "rt"],
)
long.sample(frac=1, random_state=1).sort_values("subject").to_csv(expect("long-subjects.csv", ALL))
long.rename(columns={"subject": "session"}).to_csv(expect("long-sessions.csv", MEAN), index=False)
long.rename(columns={"subject": "roi"}).to_csv(expect("long-regions.csv", "--axes"), index=False)
expect("long-regions.csv", FIRST, "--axes s1")
long.pivot(index=["stim1", "stim2"], columns="subject", values="distance").to_csv(expect("long-pivot.csv", ALL))
long.iloc[1:].to_csv(expect("long-missing-pair.csv", "lacks 1 of its 15"), index=False)
long.drop(columns="subject").to_csv(expect("long-repeated.csv", "listed twice"), index=False)
long.rename(columns={"distance": "similarity"}).to_csv(expect("long-similarity.csv", "may hold similarities"))

# rsatoolbox
rdms = rsatoolbox.rdm.RDMs(
    shuffled,
    dissimilarity_measure="euclidean",
    rdm_descriptors={"subj": SUBJECTS, "age": [21, 34, 28]},
    pattern_descriptors={"conds": list(names), "category": list("aabbcc")},
)
rdms.save(expect("rsatoolbox.hdf5", ALL))
rdms.save(expect("rsatoolbox.pkl", "pickle"), file_type="pkl")
rdms.to_df().to_csv(expect("rsatoolbox-frame.csv", ALL))
rsatoolbox.rdm.RDMs(
    np.concatenate([shuffled, shuffled[::-1]]),
    rdm_descriptors={"subj": [1, 2, 3] * 2, "roi": ["IT"] * 3 + ["V1"] * 3},
    pattern_descriptors={"conds": names, "code": list("uvwxyz")},
).save(expect("rsatoolbox-regions.hdf5", "cannot all be subjects"))
expect("rsatoolbox-regions.hdf5", ALL, "--axes subjects,IT")
with h5py.File(expect("h5py.h5", ALL), "w") as file:
    file["it/rdms"], file["stimuli"] = shuffled, list(map(str, names))

# NumPy
scaled = np.round(brains[0] * 60)
for dtype in ["u1", "u2", ">u4", "u8", "i1", ">i8", "f2", "longdouble", "c16"]:
    np.save(expect(f"type-{dtype.lstrip('>')}.npy", compute_scores(scaled)), scaled.astype(dtype))
np.savetxt(expect("savetxt.txt", FIRST), shuffled[0], header=" ".join(names))
np.savetxt(expect("savetxt-upper-zeros.csv", FIRST), np.triu(brains[0]), delimiter=",", fmt="%g")
np.savez(expect("bytes-names.npz", ALL), rdm=shuffled, labels=names.astype("S"))
np.savez(expect("object-names.npz", "dtype=str"), rdm=shuffled, animals=names.astype(object))
np.savez(expect("unconventional-names.npz", ALL), data=shuffled, animals=names, subjects=SUBJECTS)
np.savez(expect("two-name-lists.npz", "--names"), rdm=shuffled, english=names, codes=list("uvwxyz"))
expect("two-name-lists.npz", ALL, "--names english")
np.savez(expect("short-names.npz", "5 distinct names"), rdm=shuffled, stimuli=names[:5])
np.save(expect("cube.npy", compute_scores(*brains, *brains)), np.concatenate([brains, brains]).transpose(1, 2, 0))
np.save(expect("subjects-times.npy", "--axes"), np.stack([brains, brains[::-1]], axis=1))
expect("subjects-times.npy", ALL, "--axes subjects,1")
expect("subjects-times.npy", compute_scores(*(brains + brains[::-1])), "--axes subjects,mean")
ten = np.resize(brains, (10, 6, 6))
np.save(expect("ten-by-fifteen.npy", compute_scores(*ten)), [squareform(rdm) for rdm in ten])

# MATLAB and Meadows
cells = np.array(list(names), dtype=object)
unrelated = {"ages": np.arange(20, 41), "design": random.normal(size=(8, 8)), "times": np.arange(15) / 10}
io.savemat(expect("unrelated.mat", FIRST), {"D": shuffled[0], "stimNames": cells} | unrelated, do_compression=True)
io.savemat(expect("version-4.mat", FIRST), {"rdm": shuffled[0], "stimuli": names}, format="4")
io.savemat(expect("sparse.mat", FIRST), {"rdm": sparse.csc_matrix(np.triu(brains[0]))})
io.savemat(expect("nested.mat", ALL), {"results": {"it": shuffled.transpose(1, 2, 0), "conditions": cells}})
matio.save_to_mat(expect("sparse-73.mat", FIRST), {"rdm": sparse.csc_matrix(brains[0])}, version="v7.3")
matio.save_to_mat(
    expect("string-names-73.mat", "cellstr"),
    {"rdm": shuffled[0], "stimuli": names.astype(np.dtypes.StringDType())},
    version="v7.3",
)
files = [name + ".png" for name in names]
io.savemat(expect("Meadows_zoo_v_v1_red-fox_1_1D.mat", FIRST), {"rdmutv": squareform(shuffled[0]), "stimuli": files})
group: dict[str, np.ndarray] = {}
for participant, rdm in zip(["red_fox", "shy_owl", "old_cat"], brains, strict=True):
    own = random.permutation(6)
    group |= {f"stimuli_{participant}": NAMES[own], f"rdmutv_{participant}": squareform(rdm[own][:, own])}
io.savemat(expect("Meadows_zoo_v_v1_arrangement_1D.mat", ALL), group)
task = {"task": {"name": "ma"}, "stimuli": [{"name": name} for name in names], "rdm": list(squareform(shuffled[0]))}
pathlib.Path(expect("Meadows_zoo_v_v1_red-fox_tree.json", FIRST)).write_text(json.dumps({"tasks": [{}, task]}))

# A directory of mixed formats
directory = pathlib.Path(expect("directory", ALL))
directory.mkdir()
frame.to_csv(directory / "sub-1.csv")
pd.DataFrame(brains[1], NAMES, NAMES).to_excel(directory / "sub-2.xlsx")
np.savez(directory / "sub-10.npz", rdm=squareform(shuffled[2]), stimuli_name=names, layer_name="it")
(directory / "args.json").write_text("{}")

(OUTPUT_DIRECTORY / "expected.tsv").write_text("\n".join(rows) + "\n")
