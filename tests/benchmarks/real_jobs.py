"""The labeling jobs of the benchmark on real data, and a cache of their encoded rows."""

import gzip
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn import datasets

from algui import Pool
from algui.pools.scale import centre_and_spread

FASHION = Path("/usr/share/datasets/fashion-mnist")

BUDGETS = {
    "penguins": 40, "cancer": 80, "titanic": 200, "moons": 60, "digits": 200,
    "yelp": 200, "sms": 200, "travel": 200, "banking": 500, "fashion": 200,
    "iris": 30, "wine": 30, "banknote": 60, "clothes": 200, "travel-words": 200,
}  # fmt: skip
"""How many answers each job gets."""
MAIN, FURTHER = list(BUDGETS)[:10], list(BUDGETS)[10:]
"""The further jobs were chosen before the learner was written, and it was never tuned on them."""
ENCODERS = {"clothes": "pixels", "travel-words": "words"}


@dataclass(frozen=True)
class Job:
    """A pool, the names of its classes, and the number of each row's true class."""

    name: str
    pool: Pool
    classes: tuple
    truth: np.ndarray

    @property
    def budget(self):
        return BUDGETS[self.name]

    @property
    def coordinates(self):
        """The rows as the smooth class sees them, which is how a peer gets them too."""
        rows = self.pool.coordinates
        if self.pool.encoding is not None:
            return rows
        centre, spread = centre_and_spread(rows)
        return (rows - centre) / spread


def cached(file, work):
    """The result of ``work``, which is kept in a file."""
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(work()))
    return pickle.loads(file.read_bytes())


def load_job(name, folder, cache):
    """A job whose table is in ``folder``. Its rows are shuffled, so their order tells nothing."""

    def encode():
        table = _table(name, folder, cache).sample(frac=1, random_state=0)
        classes, truth = np.unique(table.pop("truth").astype(str), return_inverse=True)
        encoder = ENCODERS.get(name)
        if "text" in table:
            pool = Pool.from_texts(table["text"], encoder=encoder)
        elif "picture" in table:
            pool = Pool.from_images(table["picture"], encoder=encoder)
        else:
            pool = Pool.from_table(table, missing="fill")
        return pool.coordinates, pool.encoding, tuple(classes.tolist()), truth

    coordinates, encoding, classes, truth = cached(cache / f"{name}.job", encode)
    return Job(name, Pool(coordinates, encoding=encoding), classes, truth)


def _table(name, folder, cache):
    """The columns to learn from, and the true class in ``truth``."""
    match name:
        case "penguins":
            table = pd.read_csv(folder / "penguins.csv")
            return table.assign(truth=table.pop("species")).drop(columns="year")
        case "titanic":
            table = pd.read_csv(folder / "titanic.csv")
            truth = table.pop("survived")
            return table.assign(truth=truth).drop(columns=["name", "ticket", "cabin"])
        case "cancer" | "digits" | "iris" | "wine":
            load = getattr(datasets, "load_breast_cancer" if name == "cancer" else f"load_{name}")
            columns, truth = load(as_frame=True, return_X_y=True)
            return columns.assign(truth=truth)
        case "moons":
            points, truth = datasets.make_moons(2000, noise=0.15, random_state=0)
            return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "truth": truth})
        case "banknote":
            names = ["variance", "skewness", "kurtosis", "entropy", "truth"]
            return pd.read_csv(folder / "data_banknote_authentication.txt", names=names)
        case "yelp":
            file = folder / "yelp_labelled.txt"
            return pd.read_table(file, names=["text", "truth"], quoting=3)
        case "sms":
            return pd.read_table(folder / "sms.tsv", names=["truth", "text"], quoting=3)
        case "travel" | "travel-words" | "banking":
            file = folder / ("banking77_test.csv" if name == "banking" else "clinc_travel.csv")
            return pd.read_csv(file, header=0, names=["text", "truth"])
        case "fashion":
            return _pictures("t10k", cache / name)
        case "clothes":
            return _pictures("train", cache / name)
    raise KeyError(name)


def _pictures(part, folder, count=3000):
    """Write the first pictures of a part of Fashion-MNIST as files, and list them."""
    with gzip.open(FASHION / f"{part}-images-idx3-ubyte.gz") as file:
        pixels = np.frombuffer(file.read(16 + count * 784)[16:], np.uint8).reshape(-1, 28, 28)
    with gzip.open(FASHION / f"{part}-labels-idx1-ubyte.gz") as file:
        truth = list(file.read(8 + count)[8:])
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{row:04}.png" for row in range(count)]
    for path, picture in zip(paths, pixels, strict=True):
        if not path.exists():
            Image.fromarray(picture).save(path)
    return pd.DataFrame({"picture": paths, "truth": truth})
