"""Builds DINOv2 (Oquab and others, 2023) as an ONNX model, from its published weights."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from algui.pools.encoders.hub import CONFIG, SAFETENSORS
from algui.pools.encoders.onnx_graph import OnnxGraph


def dinov2_model(folder: Path, side: int) -> bytes:
    """A model from (pictures, 3, side, side) pixels to each picture's class token."""
    from safetensors.numpy import load_file

    config, weights = json.loads((folder / CONFIG).read_bytes()), load_file(folder / SAFETENSORS)
    patch, width, layers = (config[n] for n in ("patch_size", "hidden_size", "num_hidden_layers"))
    across = side // patch
    graph = OnnxGraph()

    def linear(x: str, name: str, scale: str | None = None) -> str:
        factor = weights[f"{scale}.lambda1"] if scale else 1
        product = graph.add("MatMul", x, weights[f"{name}.weight"].T * factor)
        return graph.add("Add", product, weights[f"{name}.bias"] * factor)

    def normalised(x: str, name: str) -> str:
        scale, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
        return graph.add("LayerNormalization", x, scale, shift, epsilon=config["layer_norm_eps"])

    projection = "embeddings.patch_embeddings.projection"
    x = graph.add("SpaceToDepth", "pixel_values", blocksize=patch)
    x = graph.add("Reshape", x, np.array([0, 3 * patch * patch, across * across]))
    kernel = weights[f"{projection}.weight"].transpose(2, 3, 1, 0).reshape(-1, width)
    x = graph.add("MatMul", graph.add("Transpose", x, perm=(0, 2, 1)), kernel)
    positions = weights["embeddings.position_embeddings"][0]
    first = weights["embeddings.cls_token"][0] + positions[:1]
    rest = _resampled(positions[1:], across) + weights[f"{projection}.bias"]
    x = graph.add("Pad", x, np.array([0, 1, 0, 0, 0, 0]))  # Room for the class token.
    x = graph.add("Add", x, np.concatenate([first, rest]))

    for number in range(layers):
        layer = f"encoder.layer.{number}"
        tokens = asking = normalised(x, f"{layer}.norm1")
        if number == layers - 1:  # Only the class token is wanted of the last layer.
            x, asking = (graph.add("Gather", v, np.array([0]), axis=1) for v in (x, tokens))
        query, key, value = (
            linear(source, f"{layer}.attention.attention.{name}")
            for source, name in ((asking, "query"), (tokens, "key"), (tokens, "value"))
        )
        heads = config["num_attention_heads"]
        y = graph.add("MultiHeadAttention", query, key, value, num_heads=heads)
        y = linear(y, f"{layer}.attention.output.dense", f"{layer}.layer_scale1")
        x = graph.add("Add", x, y)
        y = graph.add("Gelu", linear(normalised(x, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
        x = graph.add("Add", x, linear(y, f"{layer}.mlp.fc2", f"{layer}.layer_scale2"))
    return graph.model("pixel_values", normalised(x, "layernorm"))


def _resampled(positions: NDArray[np.float32], across: int) -> NDArray[np.float32]:
    """A square grid of position vectors at another size, by PyTorch's bicubic rule."""
    trained = round(len(positions) ** 0.5)
    centres = (np.arange(across) + 0.5) * trained / across - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    d = np.abs(centres[:, None] - taps)
    shares = np.where(d <= 1, (1.25 * d - 2.25) * d * d + 1, -0.75 * (((d - 5) * d + 8) * d - 4))
    mix = np.zeros((across, trained))
    np.add.at(mix, (np.arange(across)[:, None], taps.clip(0, trained - 1)), shares)
    grid = positions.reshape(trained, trained, -1)
    resampled = np.einsum("ai,bj,ijd->abd", mix, mix, grid, optimize=True)
    return np.asarray(resampled.reshape(across * across, -1), np.float32)
