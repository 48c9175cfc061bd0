import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { JOBS } from '../../../lib/domain/dataset.ts';
import { useApi, useChange, useHasRole } from '../api.ts';
import { count, itemsOf } from '../format.ts';
import { Field, Select } from '../ui/controls.tsx';
import { DialogButton, FormDialog } from '../ui/dialogs.tsx';
import { toast } from '../ui/status.tsx';

function FreezeDialog({ dataset, onClose }: { dataset: string; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const ready = useApi('cases', {}).data?.filter(({ status }) => status === 'ready');
  const freeze = useChange('dataset/freeze', ({ outcome, reference }) => {
    toast(outcome === 'frozen' ? `Froze ${reference}.` : `Nothing has changed since ${reference}.`);
    onClose();
    return navigate(`/datasets/${reference}`);
  });

  function submit(field: (name: string) => string): void {
    const tier = itemsOf(field('tier'));
    const job = JOBS.find((one) => one === field('job'));
    freeze.mutate({ dataset: field('dataset'), note: field('note'), job, tier: tier.length > 0 ? tier : undefined });
  }

  return (
    <FormDialog title="Freeze a version" verb="Freeze" change={freeze} onSubmit={submit} onClose={onClose}>
      <p className="muted">
        {ready && `${count(ready.length, 'case')} ready. `}They are checked for duplicates and leaks. A frozen version
        never changes.
      </p>
      <Field name="Dataset">
        <input name="dataset" required defaultValue={dataset} placeholder="support" />
      </Field>
      <div className="sides">
        <Field name="Job">
          <Select name="job" none="As before, or core" options={JOBS} />
        </Field>
        <Field name="Only these tiers (optional)">
          <input name="tier" />
        </Field>
      </div>
      <Field name="Note for the changelog (optional)">
        <input name="note" />
      </Field>
    </FormDialog>
  );
}

export function FreezeButton({ dataset = '' }: { dataset?: string | undefined }): ReactNode {
  return (
    useHasRole('curate') && (
      <DialogButton label="Freeze a version" icon={Snowflake} look="primary">
        {(close) => <FreezeDialog dataset={dataset} onClose={close} />}
      </DialogButton>
    )
  );
}
