"""Writes the directory `external`: one model's layers as different tools save them, and their RDMs from SciPy."""

import json
import os
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from scipy.io import savemat
from scipy.spatial.distance import pdist, squareform

os.chdir(Path(__file__).with_name("external"))
generator = np.random.default_rng(1)
names = np.array(["ant", "bee", "cow", "dog", "eel", "fox"])
order = [3, 0, 5, 1, 4, 2]
# Multiples of 1/8 are exact in float16. The last layer has as many units as there are stimuli.
shapes = {"stem": (6, 2, 2, 3), "block2": (6, 8), "block10": (6, 6)}
layers = {name: generator.integers(-40, 40, shape) / 8 for name, shape in shapes.items()}
shuffled = {name: values[order] for name, values in layers.items()}
rdms = {name: pdist(values.reshape(6, -1), "correlation") for name, values in layers.items()}
Path("expected.json").write_text(json.dumps({name: rdm.round(12).tolist() for name, rdm in rdms.items()}) + "\n")
pd.DataFrame(squareform(rdms["stem"]), names, names).to_csv("stem-rdm.csv")

np.savez("float16.npz", **{name: values.astype("f2") for name, values in layers.items()})
np.savez_compressed("fortran.npz", **{name: np.asfortranarray(values) for name, values in layers.items()})
np.savez(
    "evaluated.npz",
    **{name: values.astype("f4") for name, values in shuffled.items()},
    image_names=np.char.add(names[order], ".png"),
    labels=np.arange(6),
    predictions=np.zeros(6, int),
    class_names=np.array(["animal", "object"]),
)
savemat("struct.mat", {"layers": shuffled, "stimuli": names[order].astype(object)}, do_compression=True)
savemat("stimuli-last.mat", {name: np.moveaxis(layers[name], 0, -1) for name in ("stem", "block2")})
with h5py.File("layers.h5", "w") as file:
    file.create_dataset("block2", data=layers["block2"].astype("f2"))
    file.create_dataset("block10", data=layers["block10"].astype("f4"), compression="gzip")
for name in ("block2", "block10"):
    Path("thingsvision", name).mkdir(parents=True, exist_ok=True)
    np.save(f"thingsvision/{name}/features.npy", shuffled[name].astype("f4"))
Path("thingsvision/file_names.txt").write_text("".join(f"images/{name}.jpg\n" for name in names[order]))
Path("tables").mkdir(exist_ok=True)
pd.DataFrame(shuffled["block2"], names[order]).to_csv("tables/block2.csv")
np.savetxt("tables/block10.txt", layers["block10"], "%.3f")
frame = pd.DataFrame(shuffled["block2"]).add_prefix("unit_")
frame.assign(image=names[order], label=[0, 1, 0, 1, 1, 0]).to_csv("block2.csv")
frame.set_axis(pd.MultiIndex.from_product([["block2"], frame.columns]), axis=1).to_csv("two-headers.csv", index=False)

np.savez("square-rdms.npz", **{name: squareform(rdm) for name, rdm in rdms.items()})
np.savez("condensed-rdms.npz", **rdms)
np.savez("mixed.npz", stem=layers["stem"], block2=squareform(rdms["block2"]))
np.savez("five-stimuli.npz", stem=layers["stem"][:5])
np.savez("other-names.npz", stem=layers["stem"], names=np.char.add(names, "s"))
np.savez("nan.npz", stem=np.where(np.arange(6)[:, None] == 2, np.nan, layers["block2"]))
np.savez("either-axis.npz", stem=layers["block2"].T, block10=layers["block10"])
