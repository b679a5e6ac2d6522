"""The makers' own encoders, on one core. It needs no algui, and is run by ``encoders``.

It reads named sets of texts or pictures as JSON from standard input. The file that it is given gets
their vectors and the CPU seconds, without those of loading the model.
"""

import json
import sys
import time

import numpy as np
import torch
from PIL import Image


def text_encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu").encode


def picture_encoder():
    from transformers import AutoImageProcessor, AutoModel

    prepare = AutoImageProcessor.from_pretrained("facebook/dinov2-small")
    model = AutoModel.from_pretrained("facebook/dinov2-small")

    @torch.inference_mode()
    def encode(paths):
        batches = ([Image.open(p) for p in paths[n : n + 8]] for n in range(0, len(paths), 8))
        outputs = (model(**prepare(images=batch, return_tensors="pt")) for batch in batches)
        return np.concatenate([output.pooler_output.numpy() for output in outputs])

    return encode


if __name__ == "__main__":
    torch.set_num_threads(1)
    results = {}
    for name, (kind, items) in json.load(sys.stdin).items():
        encode = text_encoder() if kind == "texts" else picture_encoder()
        encode(items[:1])
        start = time.process_time()
        results[name] = encode(items)
        results[f"{name} seconds"] = time.process_time() - start
    np.savez(sys.argv[1], **results)
