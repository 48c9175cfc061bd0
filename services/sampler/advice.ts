import type { TraceHeader } from '../../lib/domain/conversation.ts';

/** Tells a team, once, what its agent fails to send. No message holds anything from a trace. */
export interface Advisor {
  noContent(setting: string): void;
  saw(trace: TraceHeader): void;
  endOfBatch(): void;
}

const NO_OUTCOME =
  'No trace so far has an outcome, so failures are sampled like successes. Set the span attribute goldpan.outcome ' +
  "(or a record's outcome field), send feedback to /api/feedback, or name your own attributes and scores under " +
  '`mapping` in goldpan.yaml.';

export function createAdvisor(say: (advice: string) => void): Advisor {
  const said = new Set<string>();
  let [sawTrace, sawOutcome] = [false, false];

  function sayOnce(advice: string): void {
    if (!said.has(advice)) say(advice);
    said.add(advice);
  }

  return {
    noContent: (setting) =>
      sayOnce(
        `Traces came without content (no prompts or answers), so they make no candidate. The SDK needs ${setting}.`,
      ),
    saw({ outcome, confidence, feedback, error }) {
      sawTrace ||= error === undefined;
      sawOutcome ||= outcome !== undefined || confidence !== undefined || !!feedback?.some(({ rating }) => rating);
    },
    endOfBatch() {
      if (sawTrace && !sawOutcome) sayOnce(NO_OUTCOME);
    },
  };
}
