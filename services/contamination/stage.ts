// Marks the candidates whose user's words appear in the corpus: on their way to the store, and again when it changes.
import { userTurns } from '../../lib/domain/conversation.ts';
import type { FilteredTrace } from '../../lib/domain/flow.ts';
import { forward, type Stage } from '../../lib/domain/stage.ts';
import type { Corpus } from '../../lib/similarity/corpus.ts';
import { contaminatedBy } from '../../lib/similarity/overlap.ts';
import type { Enricher } from '../../lib/store/traces/enrichment.ts';

/** Asked once a batch, so that a running service follows a corpus that changes. */
export type CurrentCorpus = () => Corpus | undefined;

/** Only the user's words count: a trace's own system prompt and retrieved text are not contamination. */
export function createContaminationChecker(current: CurrentCorpus): Stage<FilteredTrace, FilteredTrace> {
  return {
    name: 'contamination',
    async process(batch) {
      const corpus = current();
      return batch.map((record) => {
        if (!corpus || !record.candidate) return forward(record);
        const sources = contaminatedBy(corpus, record.candidate.user_turns);
        return forward({ ...record, contamination: { corpus_version: corpus.version, sources } });
      });
    },
  };
}

/** Sets and clears the marks of stored candidates that were not checked against this corpus. */
export function contaminationEnricher(current: CurrentCorpus): Enricher {
  return {
    name: 'contamination',
    async prepare() {
      const corpus = current();
      return (
        corpus && {
          table: 'goldpan.contamination',
          versionColumn: 'corpus_version',
          version: corpus.version,
          enrich: (candidates) =>
            candidates.map(({ trace }) => ({ sources: contaminatedBy(corpus, userTurns(JSON.parse(trace).messages)) })),
        }
      );
    },
  };
}
