import { useMutation } from '@tanstack/react-query';
import { type ReactNode, use } from 'react';
import { describeModelLabel } from '../../../lib/domain/model-label.ts';
import type { Verdict } from '../../../lib/domain/review.ts';
import { type Input, type Output, queryClient, send } from '../api.ts';
import { CaseFields } from '../builder/CaseFields.tsx';
import { labelsOf, missingParts } from '../builder/form.ts';
import { Proposals, Verification } from '../builder/Proof.tsx';
import { splitTurns } from '../conversation/Conversation.tsx';
import { CaseLink } from '../datasets/case-columns.tsx';
import { dateTime } from '../format.ts';
import { ShortcutsOff, useShortcut } from '../shell/shortcuts.ts';
import { KeyHint } from '../ui/controls.tsx';
import { type Choice, DialogButton, Picker } from '../ui/dialogs.tsx';
import { ErrorNotice, Notice, toast } from '../ui/status.tsx';
import type { DraftState } from './use-draft.ts';

/** What a reviewer should know of a candidate before spending time on it. */
export function CandidateNotices({ item }: { item: Output<'candidate'> }): ReactNode {
  const { label, case_ids, covered_by, contaminated_by, holdout, turns, stratum, trace } = item;
  const hasChanged =
    !!label?.judged_stratum && (label.judged_stratum !== stratum || label.judged_messages < trace.messages.length);
  return (
    <div className="form candidate-notices small">
      {item.why.length > 0 && (
        <Notice>
          <strong>Risk {item.risk.toFixed(2)}.</strong> {item.why.join('. ')}.
        </Notice>
      )}
      {label && (
        <Notice tone="info">
          {label.reviewer} labelled this <strong>{label.verdict}</strong> on {dateTime(label.labelled_at)}.{' '}
          {label.reason}
          {hasChanged && ' The trace has changed since.'}
        </Notice>
      )}
      {item.model_label && <Notice>{describeModelLabel(item.model_label)}</Notice>}
      {case_ids.map((id) => (
        <Notice key={id} tone="good">
          <CaseLink id={id} /> was cut from this trace.
        </Notice>
      ))}
      {covered_by && !case_ids.includes(covered_by) && (
        <Notice>
          <CaseLink id={covered_by} /> already covers this request.
        </Notice>
      )}
      {contaminated_by.length > 0 && (
        <Notice tone="warn">
          These words also stand in {contaminated_by.join(', ')}, so a freeze would refuse a case with them.
        </Notice>
      )}
      {holdout && <Notice>This trace is in the holdout. It can be labelled, but never becomes a case.</Notice>}
      {turns === 0 && <Notice>The user says nothing in this trace, so it gives no case.</Notice>}
    </div>
  );
}

interface Dismissal {
  readonly verdict: Verdict;
  /** By default, what the form holds. */
  readonly reason?: string;
}

const dismissalFor = (reason: string): Choice<Dismissal> => ({
  name: reason,
  note: 'no judgement on the agent',
  value: { verdict: 'dismissed', reason },
});

const CHOICES: readonly Choice<Dismissal>[] = [
  { name: 'The agent did fine', note: 'counts as a success in the failure rate', value: { verdict: 'fine' } },
  { name: 'Failure, but no new case', note: 'counts as a failure', value: { verdict: 'failure' } },
  ...['Out of scope', 'Spam or a test', 'Unreadable or incomplete'].map(dismissalFor),
];

function DismissButton({ onPick }: { onPick(dismissal: Dismissal): void }): ReactNode {
  return (
    <DialogButton label="Dismiss" shortcut="dismiss">
      {(close) => (
        <Picker
          title="Why does it give no case?"
          choices={CHOICES}
          fromTyped={dismissalFor}
          onPick={onPick}
          onClose={close}
        />
      )}
    </DialogButton>
  );
}

export interface BuilderCallbacks {
  goToNext(): Promise<void>;
  onDismissed(undo: Input<'candidate/undo'>): void;
}

interface CaseBuilderProps extends BuilderCallbacks {
  item: Output<'candidate'>;
  draftState: DraftState;
}

export function CaseBuilder({ item, draftState, goToNext, onDismissed }: CaseBuilderProps): ReactNode {
  const { trace_key: id, revision, trace, turns } = item;
  const { turn, ...form } = draftState.draft;
  const givesCase = turns > 0 && !item.holdout;

  async function saveCase(): Promise<void> {
    if (missingParts(form)) throw new Error(`A case needs ${missingParts(form)}.`);
    const { label } = await send('candidate/case', { id, revision, turn, labels: labelsOf(form) });
    toast(
      <>
        Saved <CaseLink id={label?.case_id ?? ''} />.
      </>,
    );
  }

  async function dismiss({ verdict, reason = form.reason }: Dismissal): Promise<void> {
    const failure_mode = verdict === 'failure' ? form.failure_mode : '';
    const labelled = await send('candidate/label', { id, revision, verdict, reason, failure_mode });
    onDismissed({ id, revision: labelled.revision });
    toast(
      <>
        Labelled {verdict}. Undo with <KeyHint of="undo" />
      </>,
    );
  }

  const { mutate, isPending, error } = useMutation({
    async mutationFn({ label, stay }: { label(): Promise<void>; stay?: boolean }) {
      await draftState.flush();
      await label();
      if (!stay) await goToNext();
      draftState.clear();
    },
    onSettled: () => void queryClient.invalidateQueries(),
  });
  const save = (stay: boolean): void => void (givesCase && !isPending && mutate({ label: saveCase, stay }));
  useShortcut('save', () => save(false));
  useShortcut('saveAndStay', () => save(true));

  const tools = {
    turn: splitTurns(trace.messages)[turn] ?? [],
    conversation: trace.messages,
    definitions: trace.tools ?? [],
  };
  return (
    <ShortcutsOff value={use(ShortcutsOff) || isPending}>
      <header>
        <div className="row">
          <h2>{givesCase ? 'New case' : 'Label'}</h2>
          <span className="muted small grow clip" role="status">
            {draftState.note}
          </span>
          {givesCase && (
            <>
              <span className="muted small">
                Turn {turn} of {turns}
              </span>
              <KeyHint of="earlierTurn" />
              <KeyHint of="laterTurn" />
            </>
          )}
        </div>
      </header>
      <div className="scroll">
        <CandidateNotices item={item} />
        {givesCase && (
          <CaseFields form={form} onChange={draftState.update} tools={tools}>
            <Verification id={id} turn={turn} rows={form.assertions} />
            <Proposals id={id} turn={turn} rows={form.assertions} onChange={draftState.update} />
          </CaseFields>
        )}
      </div>
      <footer>
        <ErrorNotice error={error} />
        <div className="actions">
          <DismissButton onPick={(dismissal) => mutate({ label: () => dismiss(dismissal) })} />
          {givesCase && (
            <button type="button" className="button primary" disabled={isPending} onClick={() => save(false)}>
              Save case <KeyHint of="save" />
            </button>
          )}
        </div>
      </footer>
    </ShortcutsOff>
  );
}
