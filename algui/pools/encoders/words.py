"""The encoder ``words``: TF-IDF of words and runs of letters, reduced by SVD. Any language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.pools.encoders.batches import Runner
from algui.pools.encoders.models import unit_length
from algui.progress import Progress

_BUCKETS = 2**19
_MOST_TERMS = 16_384
_WIDTH = 256
_MOST_TEXTS_TO_FIT = 10_000
_MOST_LETTERS_TO_FIT = 5_000_000
_MOST_LETTERS = 100_000
_TEXTS_AT_A_TIME = 500

_ENGLISH = re.compile(r"the|and|to|of|is|i|you|my|it|for|this|that|with|not|have|are|can|on|how")
_NOT_ENGLISH = re.compile(
    r"der|die|das|und|ist|nicht|ich|ein|eine|mit|le|la|les|et|est|je|pas|une|des|que|el|los|las|"
    r"es|por|para|una|con|del|il|che|non|di|não|um|uma|het|een|niet|ik|och|att|inte|jag|og|ikke|"
    r"nie|się|jest|na|ve|bir|bu|yang|dan|tidak|ja|ei|de|en|se|mi"
)


def fit_words(texts: Sequence[str], progress: Progress) -> dict[str, NDArray[Any]]:
    """The commonest terms of these distinct texts, their weights and their projection."""
    from scipy.sparse import vstack
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    letters = sum(min(len(text), _MOST_LETTERS) for text in texts)
    sample = texts[:: 1 + max(len(texts) // _MOST_TEXTS_TO_FIT, letters // _MOST_LETTERS_TO_FIT)]
    blocks = []
    for start in range(0, len(sample), _TEXTS_AT_A_TIME):
        progress(0.5 * start / len(sample))
        blocks.append(_term_counts(sample[start : start + _TEXTS_AT_A_TIME]))
    counts = vstack(blocks, format="csr")
    holders = np.bincount(counts.indices, minlength=2 * _BUCKETS)
    terms = np.argsort(-holders, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(holders))]
    rarity = 1 + np.log((1 + len(sample)) / (1 + holders[terms]))
    weighted = normalize(counts[:, terms].multiply(rarity.astype(np.float32)).tocsr())
    _, _, axes = randomized_svd(weighted, min(_WIDTH, *weighted.shape), n_iter=3, random_state=0)
    return {"terms": terms.astype(np.int32), "projection": (axes * rarity).T.astype(np.float16)}


def encode_words(
    arrays: Mapping[str, NDArray[Any]], texts: Sequence[str | None], runner: Runner
) -> NDArray[np.float32]:
    """A vector of unit length for each text, and NaN for None.

    Workers only count terms, so that the large projection is not sent with each batch.
    """
    projection = arrays["projection"].astype(np.float32)
    vectors = np.full((len(texts), projection.shape[1]), np.nan, np.float32)
    first_row: dict[str | None, int] = {}
    twin = np.array([first_row.setdefault(text, row) for row, text in enumerate(texts)], np.intp)
    rows = [row for text, row in first_row.items() if text is not None]
    batches = (rows[n : n + _TEXTS_AT_A_TIME] for n in range(0, len(rows), _TEXTS_AT_A_TIME))
    count, done = partial(_term_counts, terms=arrays["terms"]), 0
    # Counting holds the interpreter's lock, so more threads would be no quicker.
    with closing(replace(runner, threads=1).results(count, texts, batches)) as results:
        for batch, counts in results:
            if batch:
                vectors[batch] = unit_length(counts @ projection)
            done += len(batch)
            runner.progress(done / len(rows))
    repeats = np.flatnonzero(twin != np.arange(len(texts)))
    vectors[repeats] = vectors[twin[repeats]]
    return vectors


def looks_english(texts: Sequence[str]) -> bool:
    """False if many letters are not Latin, or the small words are those of another language."""
    sample = " ".join(text[:300] for text in texts[:: 1 + len(texts) // 500]).casefold()
    letters = [letter for letter in sample if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) > 0.2 * len(letters):
        return False
    words = Counter(re.findall(r"\w+", sample))
    english, other = (
        sum(count for word, count in words.items() if small_words.fullmatch(word))
        for small_words in (_ENGLISH, _NOT_ENGLISH)
    )
    return other <= max(english, 0.05 * words.total())


def _term_counts(texts: Sequence[str], terms: NDArray[Any] | None = None) -> Any:
    """A sparse matrix of damped counts: hashed words and pairs, then hashed runs of letters.

    ``terms`` picks some of its columns.
    """
    from scipy.sparse import hstack
    from sklearn.feature_extraction.text import HashingVectorizer

    texts = [text[:_MOST_LETTERS].encode(errors="replace").decode() for text in texts]
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    common = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "dtype": np.float32}
    words = HashingVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), **common)
    runs = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), **common)
    counts = hstack([words.transform(texts), runs.transform(texts)], format="csr")
    counts.data = 1 + np.log(counts.data)
    return counts if terms is None else counts[:, terms]
