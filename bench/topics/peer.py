"""BERTopic with its defaults, on a JSON list of lists of texts. Prints each list's topics and the time that it took."""

import json
import sys
import time

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from umap import UMAP

model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
results = []
for texts in json.load(sys.stdin):
    started = time.perf_counter()
    # BERTopic's own settings for UMAP, with a seed so that a run can be repeated.
    umap = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    topics, _ = BERTopic(embedding_model=model, umap_model=umap, min_topic_size=10).fit_transform(texts)
    results.append({"topics": [int(topic) for topic in topics], "seconds": time.perf_counter() - started})
print(json.dumps(results))
