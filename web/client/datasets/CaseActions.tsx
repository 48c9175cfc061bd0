import { type ReactNode, useState } from 'react';
import { RETIREMENT_REASONS } from '../../../lib/domain/case-choices.ts';
import { type Output, useChange, useMay, useSession } from '../api.ts';
import { Field, Select } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Opens } from '../ui/Opens.tsx';
import { EditDialog } from './EditDialog.tsx';

export interface CaseDialogProps {
  stored: Output<'case'>;
  onClose(): void;
}

function RetireDialog({ stored, onClose }: CaseDialogProps): ReactNode {
  const retire = useChange('case/retire', onClose);
  const seen = { id: stored.case.id, revision: stored.revision };
  return (
    <FormDialog
      title="Retire this case"
      verb="Retire"
      danger
      change={retire}
      onSubmit={(field) => retire.mutate({ ...seen, reason: field('reason'), note: field('note') })}
      onClose={onClose}
    >
      <p className="muted">Frozen versions keep it. The next one leaves it out, and its changelog says why.</p>
      <Field name="Why">
        <Select name="reason" options={RETIREMENT_REASONS} />
      </Field>
      <Field name="Note (optional)">
        <input name="note" />
      </Field>
    </FormDialog>
  );
}

function SignOffDialog({ stored, onClose }: CaseDialogProps): ReactNode {
  const signOff = useChange('case/sign-off', onClose);
  // What is approved is what stood on the page, even if a refresh brings a newer revision.
  const [seen] = useState({ id: stored.case.id, revision: stored.revision });
  return (
    <FormDialog
      title="Sign off this change of policy"
      verb={`Sign off as ${useSession().name}`}
      change={signOff}
      onSubmit={() => signOff.mutate(seen)}
      onClose={onClose}
    >
      <p className="muted">
        You approve the expected behaviour and the assertions as they stand. A later change to them needs another
        sign-off.
      </p>
    </FormDialog>
  );
}

export function CaseActions({ stored }: { stored: Output<'case'> }): ReactNode {
  if (!useMay('curate') || stored.status === 'retired') return null;
  return (
    <>
      <Opens label="Retire">{(close) => <RetireDialog stored={stored} onClose={close} />}</Opens>
      <Opens label="Edit">{(close) => <EditDialog stored={stored} onClose={close} />}</Opens>
      {stored.needs_sign_off && (
        <Opens label="Sign off" look="primary">
          {(close) => <SignOffDialog stored={stored} onClose={close} />}
        </Opens>
      )}
    </>
  );
}
