import type { ReactNode } from 'react';
import type { Verdict } from '../../../lib/domain/review.ts';
import { Opens } from '../ui/Opens.tsx';
import { type Choice, Picker } from '../ui/Picker.tsx';

export interface Dismissal {
  readonly verdict: Verdict;
  /** By default, what the form holds. */
  readonly reason?: string;
}

const setAside = (reason: string): Choice<Dismissal> => ({
  name: reason,
  note: 'no judgement on the agent',
  value: { verdict: 'dismissed', reason },
});

const CHOICES: readonly Choice<Dismissal>[] = [
  { name: 'The agent did fine', note: 'counts as a success in the failure rate', value: { verdict: 'fine' } },
  { name: 'Failure, but no new case', note: 'counts as a failure', value: { verdict: 'failure' } },
  ...['Out of scope', 'Spam or a test', 'Unreadable or incomplete'].map(setAside),
];

export function Dismiss({ onPick }: { onPick(dismissal: Dismissal): void }): ReactNode {
  return (
    <Opens label="Dismiss" shortcut="dismiss">
      {(close) => (
        <Picker title="Why does it give no case?" choices={CHOICES} invent={setAside} onPick={onPick} onClose={close} />
      )}
    </Opens>
  );
}
