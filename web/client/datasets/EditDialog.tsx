import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { queryClient, send } from '../api.ts';
import { CaseFields } from '../builder/CaseFields.tsx';
import { type CaseForm, formOf, labelsOf } from '../builder/form.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import type { CaseDialogProps } from './CaseActions.tsx';

/** Only the fields that were touched are sent, so the rest of the case file stays as its author wrote it. */
export function EditDialog({ stored, onClose }: CaseDialogProps): ReactNode {
  const [{ case: content, revision }] = useState(stored);
  const [changes, setChanges] = useState<Partial<CaseForm>>({});
  const form = { ...formOf(content), ...changes };
  const edit = useMutation({
    mutationFn() {
      const labels = Object.fromEntries(Object.entries(labelsOf(form)).filter(([field]) => field in changes));
      return send('case/edit', { id: content.id, revision, labels });
    },
    onSuccess: onClose,
    onSettled: () => void queryClient.invalidateQueries(),
  });
  const mocked = Object.keys(content.context.tool_mocks).map((name) => ({ name }));
  const tools = { turn: [], conversation: content.input.messages, definitions: [...mocked, ...content.context.tools] };
  return (
    <FormDialog
      title={`Edit ${content.id}`}
      verb="Save revision"
      change={edit}
      onSubmit={() => edit.mutate()}
      onClose={onClose}
    >
      <CaseFields
        form={form}
        tools={tools}
        policyFlagLocked={!stored.may_clear_policy_flag}
        onChange={(more) => setChanges({ ...changes, ...more })}
      />
    </FormDialog>
  );
}
