import type { ReactNode } from 'react';
import { useApi, useChange } from '../api.ts';
import { count } from '../format.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { toast } from '../ui/Toast.tsx';

const SHOWN = 10;

export function BarsDialog({ onClose }: { onClose(): void }): ReactNode {
  const bars = useApi('privacy/bars', {}).data ?? [];
  const lift = useChange('privacy/lift', ({ lifted, released_traces }) => {
    if (!lifted) return;
    toast(`Lifted. The ${count(released_traces, 'trace')} that it dropped can be sent again.`);
    onClose();
  });
  return (
    <FormDialog
      title="Lift a bar on mentions"
      verb="Lift it"
      change={lift}
      onSubmit={(field) => lift.mutate({ id: field('id') })}
      onClose={onClose}
    >
      <p className="muted">
        Traces that only mention the id are stored again. The person's own traces, and all that was erased, stay out.
      </p>
      {bars.slice(0, SHOWN).map(({ key, since, dropped }) => (
        <p key={key}>
          <code>{key}</code> has dropped {count(dropped, 'trace')} since {since.slice(0, 10)}
        </p>
      ))}
      <Field name="The original id, or the bar's key">
        <input name="id" required />
      </Field>
      {lift.data?.lifted === false && <Notice tone="warn">No bar stands on that id.</Notice>}
    </FormDialog>
  );
}
