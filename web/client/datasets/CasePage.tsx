import { FileText, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { Case } from '../../../lib/domain/case.ts';
import { asText } from '../../../lib/domain/json.ts';
import { type Output, useApi } from '../api.ts';
import { templateOf, titleOf, toRow } from '../builder/assertions.ts';
import { Chunks } from '../conversation/Chunks.tsx';
import { Messages } from '../conversation/Conversation.tsx';
import { Fold } from '../conversation/Fold.tsx';
import { SystemPrompt } from '../conversation/MessageView.tsx';
import { TraceText } from '../conversation/TraceText.tsx';
import { moment, percent, sentence, spaced } from '../format.ts';
import { Status } from '../ui/Badge.tsx';
import { Facts } from '../ui/Figures.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Card, Page } from '../ui/Page.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { CaseActions } from './CaseActions.tsx';

type Stored = Output<'case'>;

const HISTORY: readonly Column<Stored['history'][number]>[] = [
  { name: 'No.', kind: 'tight', cell: ({ revision }) => revision },
  { name: 'Saved', kind: 'tight', cell: ({ saved_at }) => moment(saved_at) },
  { name: 'By', cell: ({ saved_by, policy_change }) => `${saved_by}${policy_change ? ', as a change of policy' : ''}` },
  { name: 'Status', kind: 'tight', cell: ({ status }) => <Status of={status} /> },
];

function Expectation({ content: { origin, expected, assertions } }: { content: Case }): ReactNode {
  const texts = Object.entries({ reason: origin.reason ?? '', ...expected }).map(([field, value]) => [
    sentence(field),
    value !== '' && <TraceText key={field} text={asText(value)} />,
  ]);
  const rows = assertions.map(toRow).map((row, position) => (
    <p key={position}>
      <strong>{titleOf(row)}</strong>{' '}
      {templateOf(row).asks && <code>{row.text.replaceAll('\n', templateOf(row).isJson ? '' : ' · ')}</code>}
    </p>
  ));
  return <Facts facts={{ ...Object.fromEntries(texts), Assertions: rows.length > 0 && rows }} />;
}

function Provenance({ stored: { case: content, trace_key } }: { stored: Stored }): ReactNode {
  const { origin } = content;
  const facts = {
    Source: sentence(origin.source ?? ''),
    Trace: trace_key && <Link to={`/review/${trace_key}?status=all&covered=true`}>{origin.trace_id ?? 'Open'}</Link>,
    Turn: origin.turn,
    Stratum: origin.stratum && <Status of={origin.stratum} />,
    'Kept at': origin.inclusion_probability && percent(origin.inclusion_probability),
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
      {sentence(failure_mode)} <Status of={severity} /> <Status of={stored.status} />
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
