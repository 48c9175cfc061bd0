import type { ReactNode } from 'react';
import { Link, Navigate, useParams } from 'react-router';
import { compareText } from '../../../lib/domain/json.ts';
import { type Output, useApi } from '../api.ts';
import { count, moment } from '../format.ts';
import { Badge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Entry } from '../ui/Entry.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { Freeze } from './Freeze.tsx';
import { referenceOf } from './reference.ts';
import { Version } from './Version.tsx';

function Versions({ versions, reference }: { versions: Output<'versions'>; reference: string | undefined }): ReactNode {
  const newestFirst = versions.toSorted((a, b) => compareText(b.frozen_at, a.frozen_at));
  const [newest] = newestFirst;
  if (!newest) {
    return (
      <div className="card">
        <Empty
          title="No version is frozen yet"
          action={
            <Link className="button" to="/review">
              Open Review
            </Link>
          }
        >
          Save some cases from the review queue, then freeze them. Runs are scored against a frozen version.
        </Empty>
      </div>
    );
  }
  if (!reference) return <Navigate to={`/datasets/${referenceOf(newest)}`} replace />;
  return (
    <div className="with-side side-first">
      <nav className="card versions" aria-label="Versions">
        <ul>
          {newestFirst.map((version) => {
            const name = referenceOf(version);
            return (
              <Entry key={name} to={`/datasets/${name}`} isCurrent={name === reference}>
                <span className="row">
                  <strong className="grow clip">{name}</strong>
                  {version.erased > 0 && <Badge tone="warn">amended</Badge>}
                  <Badge>{version.job}</Badge>
                </span>
                <span className="muted small">
                  {count(version.cases, 'case')} · {moment(version.frozen_at)}
                </span>
              </Entry>
            );
          })}
        </ul>
      </nav>
      <Version reference={reference} all={newestFirst.map(referenceOf)} />
    </div>
  );
}

export function Component(): ReactNode {
  const { reference } = useParams();
  return (
    <Page
      title="Datasets"
      note="Frozen lists of cases. Only erasure changes one."
      actions={<Freeze dataset={reference?.split('@')[0]} />}
    >
      <Loaded query={useApi('versions', {})}>
        {(versions) => <Versions versions={versions} reference={reference} />}
      </Loaded>
    </Page>
  );
}
