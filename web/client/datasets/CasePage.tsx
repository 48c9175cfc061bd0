import { useMutation } from '@tanstack/react-query';
import { FileText, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'react-router';
import type { Case } from '../../../lib/domain/case.ts';
import { RETIREMENT_REASONS } from '../../../lib/domain/case-choices.ts';
import { asText } from '../../../lib/domain/json.ts';
import { type Output, queryClient, send, useApi, useChange, useHasRole, useSession } from '../api.ts';
import { CaseFields } from '../builder/CaseFields.tsx';
import { type CaseForm, formOf, labelsOf, templateOf, titleOf, toRow } from '../builder/form.ts';
import { Chunks, Messages, SystemPrompt } from '../conversation/Conversation.tsx';
import { Fold, TraceText } from '../conversation/TraceText.tsx';
import { dateTime, percent, sentenceCase, spaced } from '../format.ts';
import { Field, Select } from '../ui/controls.tsx';
import { DialogButton, FormDialog } from '../ui/dialogs.tsx';
import { Card, Facts, Page } from '../ui/layout.tsx';
import { Loaded, Notice, Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/Table.tsx';

/** Only the fields that were touched are sent, so the rest of the case file stays as its author wrote it. */
function EditDialog({ stored, onClose }: CaseDialogProps): ReactNode {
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

interface CaseDialogProps {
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

function CaseActions({ stored }: { stored: Output<'case'> }): ReactNode {
  if (!useHasRole('curate') || stored.status === 'retired') return null;
  return (
    <>
      <DialogButton label="Retire">{(close) => <RetireDialog stored={stored} onClose={close} />}</DialogButton>
      <DialogButton label="Edit">{(close) => <EditDialog stored={stored} onClose={close} />}</DialogButton>
      {stored.needs_sign_off && (
        <DialogButton label="Sign off" look="primary">
          {(close) => <SignOffDialog stored={stored} onClose={close} />}
        </DialogButton>
      )}
    </>
  );
}

type Stored = Output<'case'>;

const HISTORY: readonly Column<Stored['history'][number]>[] = [
  { name: 'No.', kind: 'tight', cell: ({ revision }) => revision },
  { name: 'Saved', kind: 'tight', cell: ({ saved_at }) => dateTime(saved_at) },
  { name: 'By', cell: ({ saved_by, policy_change }) => `${saved_by}${policy_change ? ', as a change of policy' : ''}` },
  { name: 'Status', kind: 'tight', cell: ({ status }) => <Status of={status} /> },
];

function Expectation({ content: { origin, expected, assertions } }: { content: Case }): ReactNode {
  const texts = Object.entries({ reason: origin.reason ?? '', ...expected }).map(([field, value]) => [
    sentenceCase(field),
    value !== '' && <TraceText key={field} text={asText(value)} />,
  ]);
  const rows = assertions.map(toRow).map((row, position) => (
    <p key={position}>
      <strong>{titleOf(row)}</strong>{' '}
      {templateOf(row).prompt && <code>{row.text.replaceAll('\n', templateOf(row).isJson ? '' : ' · ')}</code>}
    </p>
  ));
  return <Facts facts={{ ...Object.fromEntries(texts), Assertions: rows.length > 0 && rows }} />;
}

function Provenance({ stored: { case: content, trace_key } }: { stored: Stored }): ReactNode {
  const { origin } = content;
  const facts = {
    Source: sentenceCase(origin.source ?? ''),
    Trace: trace_key && <Link to={`/review/${trace_key}?status=all&covered=true`}>{origin.trace_id ?? 'Open'}</Link>,
    Turn: origin.turn,
    Stratum: origin.stratum && <Status of={origin.stratum} />,
    'Kept at': origin.inclusion_probability && percent(origin.inclusion_probability),
    'Drafted by': origin.generated_by && `A model, ${origin.generated_by}`,
    Reviewed: [origin.reviewed_by, origin.reviewed_at].filter(Boolean).join(', '),
    Policy: [origin.policy, origin.policy_version].filter(Boolean).join(', version '),
    'Signed off': [origin.signed_off_by, origin.signed_off_at].filter(Boolean).join(', '),
    Tier: content.tier,
    Tags: content.tags.join(', '),
  };
  return <Facts facts={facts} />;
}

function CaseView({ stored }: { stored: Stored }): ReactNode {
  const { id, failure_mode = '', severity = '', retired, input, context } = stored.case;
  const note = (
    <>
      {sentenceCase(failure_mode)} <Status of={severity} /> <Status of={stored.status} />
    </>
  );
  return (
    <Page title={id} note={note} actions={<CaseActions stored={stored} />}>
      {retired && (
        <Notice>
          Retired as {spaced(retired.reason)}
          {retired.by && ` by ${retired.by}`}. {retired.note}
        </Notice>
      )}
      {stored.problems.length > 0 && (
        <Notice tone="warn">{stored.problems.map(({ cause }) => cause).join('\n')}</Notice>
      )}
      <div className="with-side">
        <div className="stack">
          <Card title="What is expected">
            <div className="padded">
              <Expectation content={stored.case} />
            </div>
          </Card>
          <Card title="What the agent is given">
            <div className="padded conversation">
              {context.system_prompt && <SystemPrompt text={context.system_prompt} />}
              {context.retrieved_chunks.length > 0 && <Chunks chunks={context.retrieved_chunks} />}
              <Messages messages={input.messages} />
              {Object.entries(context.tool_mocks).map(([tool, mock]) => (
                <Fold key={tool} icon={Wrench} name={`Mock of ${tool}`} value={mock} />
              ))}
            </div>
          </Card>
          <Fold icon={FileText} name="Case file" value={stored.text} />
        </div>
        <div className="stack">
          <Card title="Provenance">
            <div className="padded">
              <Provenance stored={stored} />
            </div>
          </Card>
          <Card title="Revisions">
            <Table rows={stored.history.toReversed()} columns={HISTORY} keyOf={({ revision }) => String(revision)} />
          </Card>
        </div>
      </div>
    </Page>
  );
}

export function Component(): ReactNode {
  const { id = '' } = useParams();
  return <Loaded query={useApi('case', { id })}>{(stored) => <CaseView stored={stored} />}</Loaded>;
}
