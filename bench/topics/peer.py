"""BERTopic's recipe, on a JSON list of texts. Prints their topics, and the time without that of loading Python's libraries."""

import json
import sys
import time

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from umap import UMAP

texts = json.load(sys.stdin)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
started = time.perf_counter()
umap = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine")
topics, _ = BERTopic(embedding_model=model, umap_model=umap, min_topic_size=10).fit_transform(texts)
print(json.dumps({"topics": [int(topic) for topic in topics], "fitSeconds": time.perf_counter() - started}))
