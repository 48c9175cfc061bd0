import { type ReactNode, useState } from 'react';
import { CATEGORIES } from '../../../lib/privacy/categories.ts';
import { type Output, useChange } from '../api.ts';
import { count } from '../format.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, Select } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { toast } from '../ui/Toast.tsx';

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

export function FlagDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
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
