import type { ReactNode } from 'react';
import { Link, Navigate, useParams } from 'react-router';
import { type Output, useApi, useChange, useMay } from '../api.ts';
import { TracePane } from '../review/TracePane.tsx';
import { useWalk } from '../review/use-walk.ts';
import { useShortcut } from '../shell/shortcuts.ts';
import { Badge, Status } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Entry } from '../ui/Entry.tsx';
import { Key } from '../ui/Key.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Failure } from '../ui/Notice.tsx';

const BASE = '/privacy/sample';
const ADVICE = 'Look for names, addresses and numbers outside the highlighted pseudonyms. Select one, then flag it.';

type Sample = Output<'privacy/sample'>['sample'];

function Verdicts({ id, onDone }: { id: string; onDone(): void }): ReactNode {
  const { mutate, error } = useChange('privacy/verdict', onDone);
  useShortcut('clean', () => mutate({ id, verdict: 'clean' }));
  return (
    <>
      <Failure error={error} />
      <div className="actions">
        <button type="button" className="button danger" onClick={() => mutate({ id, verdict: 'leak' })}>
          It held personal data
        </button>
        <button type="button" className="button primary" onClick={() => mutate({ id, verdict: 'clean' })}>
          Clean <Key of="clean" />
        </button>
      </div>
    </>
  );
}

function Reading({ sample, id }: { sample: Sample; id: string }): ReactNode {
  const walk = useWalk(
    BASE,
    sample.map((one) => one.trace_key),
    id,
  );
  const footer = useMay('curate') && <Verdicts id={id} onDone={() => walk(1)} />;
  return (
    <div className="panes two">
      <title>Privacy sample · Goldpan</title>
      <section className="pane side" aria-label="Sample">
        <header>
          <div className="row">
            <h1>Random sample</h1>
            <span className="muted small grow">{sample.filter(({ verdict }) => !verdict).length} unread</span>
            <Key of="next" />
            <Key of="previous" />
          </div>
        </header>
        <ul className="scroll">
          {sample.map(({ trace_key, trace_id, verdict, reviewer, flagged }) => (
            <Entry key={trace_key} to={`${BASE}/${trace_key}`} isCurrent={trace_key === id}>
              <span className="row">
                <span className="grow clip">{trace_id}</span>
                <span className="muted small clip">{reviewer}</span>
                {flagged && <Badge tone="info">flagged</Badge>}
                <Status of={verdict} />
              </span>
            </Entry>
          ))}
        </ul>
      </section>
      <Loaded query={useApi('candidate', { id })}>
        {({ trace, stratum }) => (
          <TracePane
            key={id}
            id={id}
            trace={trace}
            badge={<Status of={stratum} />}
            note={ADVICE}
            unfolded
            footer={footer}
          />
        )}
      </Loaded>
    </div>
  );
}

export function Component(): ReactNode {
  const { traceKey } = useParams();
  return (
    <Loaded query={useApi('privacy/sample', {})}>
      {({ sample }) => {
        const first = sample.find(({ verdict }) => !verdict) ?? sample[0];
        if (traceKey) return <Reading sample={sample} id={traceKey} />;
        if (first) return <Navigate to={`${BASE}/${first.trace_key}`} replace />;
        return (
          <Empty
            title="No sample has been drawn"
            action={
              <Link className="button" to="/privacy">
                Open Privacy
              </Link>
            }
          >
            Draw one there.
          </Empty>
        );
      }}
    </Loaded>
  );
}
