import { userTurns } from '../../lib/domain/conversation.ts';
import type { ContaminationCheck, FilteredTrace } from '../../lib/domain/flow.ts';
import { forward, type Stage } from '../../lib/domain/stage.ts';
import type { Message } from '../../lib/domain/trace.ts';
import type { Corpus } from '../../lib/similarity/corpus.ts';
import { contaminatedBy } from '../../lib/similarity/overlap.ts';

interface ContaminationDependencies {
  /** Asked once a batch, so that a running service follows a corpus that changes. */
  readonly corpus: () => Promise<Corpus | undefined>;
}

/** Only the user's words count: a trace's own system prompt and retrieved text are not contamination. */
export function checkMessages(corpus: Corpus, messages: readonly Message[]): ContaminationCheck {
  return { corpus_version: corpus.version, sources: contaminatedBy(corpus, userTurns(messages)) };
}

export function createContaminationChecker({ corpus }: ContaminationDependencies): Stage<FilteredTrace, FilteredTrace> {
  return {
    name: 'contamination',
    async process(batch) {
      const current = await corpus();
      return batch.map((record) => {
        if (!current || !record.candidate) return forward(record);
        return forward({ ...record, contamination: checkMessages(current, record.candidate.trace.messages) });
      });
    },
  };
}
