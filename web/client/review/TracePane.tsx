import { Flag, FoldVertical, UnfoldVertical } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';
import { CATEGORIES } from '../../../lib/privacy/categories.ts';
import { type Output, useChange, useHasRole } from '../api.ts';
import { Conversation } from '../conversation/Conversation.tsx';
import { Thread } from '../conversation/Thread.tsx';
import { Unfolded } from '../conversation/TraceText.tsx';
import { count } from '../format.ts';
import { useShortcut } from '../shell/shortcuts.ts';
import { Field, KeyHint, Select } from '../ui/controls.tsx';
import { Dialog, DialogButton, FormDialog } from '../ui/dialogs.tsx';
import { toast } from '../ui/status.tsx';

type Result = Output<'privacy/flag'>;

const needsReading = (result: Result): boolean => result.amended_versions.length + result.still_in_ids.length > 0;

function CasesChanged({ result, onClose }: { result: Result; onClose(): void }): ReactNode {
  const { cases_changed, amended_versions, still_in_ids } = result;
  return (
    <Dialog title="Cases held the value too" onClose={onClose}>
      <div className="stack">
        {cases_changed.length > 0 && <p>It was replaced in {cases_changed.join(', ')}.</p>}
        {amended_versions.length > 0 && (
          <p>
            The revisions that held it were erased from {amended_versions.join(', ')}. Freeze again to take the mended
            cases in.
          </p>
        )}
        {still_in_ids.length > 0 && (
          <p>It is still part of these ids, which go only when their traces are erased: {still_in_ids.join(', ')}</p>
        )}
      </div>
    </Dialog>
  );
}

function FlagDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const [selected] = useState(() => String(getSelection()).trim());
  const flag = useChange('privacy/flag', (result) => {
    toast(`Removed from ${count(result.changed, 'candidate')}.`);
    if (!needsReading(result)) onClose();
  });
  if (flag.data && needsReading(flag.data)) return <CasesChanged result={flag.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Flag a missed personal value"
      verb="Remove it everywhere"
      danger
      change={flag}
      onSubmit={(field) => flag.mutate({ id, value: field('value'), category: field('category') })}
      onClose={onClose}
    >
      <p className="muted">
        It goes from every candidate, result and case now, and from all that arrive later. A frozen version loses each
        case that holds it. This cannot be undone.
      </p>
      <Field name="The value, as it stands in the trace">
        <input name="value" required defaultValue={selected} />
      </Field>
      <Field name="Category">
        <Select name="category" options={CATEGORIES} />
      </Field>
    </FormDialog>
  );
}

interface TracePaneProps extends ComponentProps<typeof Conversation> {
  /** The trace key. */
  id: string;
  badge: ReactNode;
  note: string;
  unfolded?: boolean;
  footer?: ReactNode;
  thread?: Output<'candidate'>['thread'];
}

export function TracePane({
  id,
  badge,
  note,
  unfolded = false,
  footer,
  thread,
  ...conversation
}: TracePaneProps): ReactNode {
  const [isUnfolded, setUnfolded] = useState(unfolded);
  const scroller = useRef<HTMLElement>(null);
  useShortcut('unfold', () => setUnfolded(!isUnfolded));
  // So that the arrow keys and the space bar scroll it.
  useEffect(() => {
    if (!document.activeElement?.matches('input, select')) scroller.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div className="pane">
      <header>
        <div className="row">
          <h2 className="clip">{conversation.trace.trace_id}</h2>
          {badge}
          <span className="grow" />
          <button type="button" className="button quiet" onClick={() => setUnfolded(!isUnfolded)}>
            {isUnfolded ? <FoldVertical /> : <UnfoldVertical />}
            {isUnfolded ? 'Fold' : 'Unfold'}
            <KeyHint of="unfold" />
          </button>
          {useHasRole('curate') && (
            <DialogButton label="Flag a value" icon={Flag} look="quiet" shortcut="flag">
              {(close) => <FlagDialog id={id} onClose={close} />}
            </DialogButton>
          )}
        </div>
        <p className="muted small clip">{note}</p>
      </header>
      <section ref={scroller} id="conversation" className="scroll roomy" aria-label="Conversation" tabIndex={-1}>
        <Unfolded value={isUnfolded}>
          <Thread thread={thread}>
            <Conversation {...conversation} />
          </Thread>
        </Unfolded>
      </section>
      {footer && <footer>{footer}</footer>}
    </div>
  );
}
