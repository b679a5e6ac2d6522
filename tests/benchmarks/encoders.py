"""The default encoders against their makers' own, and the memory that long runs take.

    python -m tests.benchmarks.encoders compare PYTHON TEXTS.csv PICTURES ...
    python -m tests.benchmarks.encoders memory texts|pixels|dinov2 COUNT
    python -m tests.benchmarks.encoders record PYTHON

PYTHON is that of an environment with the packages in encoder_reference.txt. TEXTS.csv has a column
"text", and each of PICTURES is a folder. ``compare`` fails below a cosine of 0.99 or half of the
reference's speed. ``memory`` needs Linux. ``record`` writes the vectors that the tests expect.
"""

import csv
import io
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from algui import Pool
from tests.benchmarks.measure import markdown

TEXTS, PICTURES, CAMERA_SIZE = 1_000, 32, (4_000, 3_000)


def run_reference(python, sets, scratch):
    script, result = Path(__file__).with_name("encoder_reference.py"), scratch / "reference.npz"
    subprocess.run([python, script, result], input=json.dumps(sets).encode(), check=True)
    with np.load(result) as arrays:
        return dict(arrays)


@click.group()
@click.pass_context
def main(context):
    folder = context.with_resource(tempfile.TemporaryDirectory())
    context.obj = Path(folder)
    os.environ["ALGUI_CACHE_DIR"] = folder  # Cached vectors would flatter the speed.


@main.command()
@click.argument("python")
@click.argument("texts", type=click.File(encoding="utf-8"))
@click.argument("folders", nargs=-1, type=Path)
@click.pass_obj
def compare(scratch, python, texts, folders):
    distinct = dict.fromkeys(row["text"].strip() for row in csv.DictReader(texts))
    sets = {"texts": ("texts", list(distinct)[:TEXTS])}
    for folder in folders:
        paths = sorted(path for path in folder.iterdir() if path.suffix in (".jpg", ".png"))
        sets[folder.name] = ("pictures", list(map(str, paths[:PICTURES])))
    reference = run_reference(python, sets, scratch)

    Image.new("RGB", (9, 9)).save(scratch / "blank.png")
    Pool.from_images([scratch / "blank.png"]), Pool.from_texts(["Load the model."])
    rows, passed = [], True
    for name, (kind, items) in sets.items():
        start, clock = time.process_time(), time.perf_counter()
        ours = (Pool.from_texts if kind == "texts" else Pool.from_images)(items).coordinates
        seconds, theirs = time.process_time() - start, reference[name]
        on_all_cores = len(items) / (time.perf_counter() - clock)
        cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(theirs, axis=1)
        speeds = len(items) / seconds, len(items) / reference[f"{name} seconds"]
        passed &= cosines.min() >= 0.99 and speeds[0] >= speeds[1] / 2
        worst = Path(items[cosines.argmin()]).name if kind == "pictures" else ""
        figures = (f"{cosines.min():.5f} {worst}", f"{np.median(cosines):.5f}")
        rows.append(
            [name, len(items), *figures, *(f"{speed:.1f}" for speed in (*speeds, on_all_cores))]
        )
    header = ["Set", "Items", "Least cosine", "Median", "Per CPU second", "The reference's"]
    print(markdown([*header, "Per second on all cores"], rows))
    raise SystemExit(not passed)


@main.command()
@click.argument("case", type=click.Choice(["texts", "pixels", "dinov2"]))
@click.argument("count", type=int)
@click.pass_obj
def memory(scratch, case, count):
    """Resident memory as the work goes on, over distinct short texts or 12-megapixel JPEGs."""
    seen = {}

    def watch(done):
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        fifth = min(int(done * 5), 4) if done < 1 else 5
        seen[fifth] = max(seen.get(fifth, 0), pages * os.sysconf("SC_PAGE_SIZE") / 1e6)

    if case == "texts":
        texts = [f"order {number} is late" for number in range(count)]
        pool = Pool.from_texts(texts, progress=watch)
    else:
        photograph = io.BytesIO()
        Image.fromarray(load_sample_image("flower.jpg")).resize(CAMERA_SIZE).save(
            photograph, "JPEG"
        )
        paths = [scratch / f"{number}.jpg" for number in range(count)]
        for path in paths:  # Bytes after a JPEG's end make the files differ, so each is decoded.
            path.write_bytes(photograph.getvalue() + path.name.encode())
        encoder = "pixels" if case == "pixels" else None
        pool = Pool.from_images(paths, encoder=encoder, progress=watch)
    header = ["Case", "Items", *(f"MB to {n}%" for n in range(20, 101, 20)), "With the pool"]
    row = [case, len(pool), *(f"{seen.get(fifth, np.nan):.0f}" for fifth in range(6))]
    print(markdown([*header, "Coordinates"], [[*row, f"{pool.coordinates.nbytes / 1e6:.0f}"]]))


@main.command()
@click.argument("python")
@click.pass_obj
def record(scratch, python):
    """Keep the first coordinates of the reference's unit vectors, for tests/pools."""
    texts = ["Where is my new card?", "WINNER!! Claim £900 now 🙂", "A naïve café in São Paulo"]
    names = {"texts": texts, "pictures": ["china.jpg", "flower.jpg"]}
    paths = [str(scratch / f"{name}.png") for name in names["pictures"]]
    for name, path in zip(names["pictures"], paths, strict=True):
        Image.fromarray(load_sample_image(name)).save(path)
    sets = {"texts": ("texts", texts), "pictures": ("pictures", paths)}
    reference, kept = run_reference(python, sets, scratch), {}
    for kind in sets:
        vectors = reference[kind] / np.linalg.norm(reference[kind], axis=1, keepdims=True)
        starts = vectors[:, :8].astype(float).round(5).tolist()
        kept[kind] = dict(zip(names[kind], starts, strict=True))
    (Path(__file__).parents[1] / "pools" / "reference_vectors.json").write_text(
        json.dumps(kept) + "\n"
    )


if __name__ == "__main__":
    main()
