import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import type { QueueEntry } from '../../../lib/domain/review.ts';
import { type Output, toSearch, useSession } from '../api.ts';
import { Marked } from '../conversation/TraceText.tsx';
import { count, whole } from '../format.ts';
import { Badge, Status } from '../ui/Badge.tsx';
import { Entry } from '../ui/Entry.tsx';
import { Key } from '../ui/Key.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Pager } from '../ui/Pager.tsx';
import { useSearch } from '../use-search.ts';
import { Facets, SearchBox, ViewSelect } from './QueueFilters.tsx';

export const PAGE_SIZE = 50;

function Summary({ entry }: { entry: QueueEntry }): ReactNode {
  const { stratum, agent, topic, size, opening, verdict, claimed_by, covered_by } = entry;
  const { claims_as } = useSession();
  return (
    <>
      <span className="row small">
        <Status of={stratum} />
        <span className="muted clip grow">{topic || agent}</span>
        {claimed_by && claimed_by !== claims_as && <Badge tone="info">with {claimed_by}</Badge>}
        {(verdict || covered_by) && <Badge>{verdict ? `labelled ${verdict}` : 'covered'}</Badge>}
        {size > 1 && <strong title={`${count(size, 'candidate')} in this cluster`}>×{whole(size)}</strong>}
      </span>
      <span className="preview">
        <Marked brief text={opening || 'No message from the user'} />
      </span>
    </>
  );
}

export function QueuePane({
  queue,
  current,
}: {
  queue: UseQueryResult<Output<'queue'>>;
  current: string | undefined;
}): ReactNode {
  const [filters, setSearch] = useSearch();
  const { search } = useLocation();
  const navigate = useNavigate();
  const { total = 0, facets, searched } = queue.data ?? {};
  return (
    <section className="pane side" aria-label="Queue">
      <header>
        <div className="row">
          <h1>Review</h1>
          <span className="muted small grow clip">
            {queue.data && count(total, filters.draw || filters.status === 'labelled' ? 'candidate' : 'cluster')}
          </span>
          <Key of="next" />
          <Key of="previous" />
        </div>
        <div className="filters">
          <SearchBox onEnter={(words) => navigate(`/review?${toSearch({ ...filters, search: words, offset: '' })}`)} />
          <ViewSelect />
        </div>
        <Facets facets={facets} />
        {filters.search && searched === 'requests' && (
          <button type="button" className="button quiet small" onClick={() => setSearch({ deep: 'true' })}>
            Also search answers and tool results
          </button>
        )}
      </header>
      <div className="scroll">
        <Loaded query={queue}>
          {({ entries }) => (
            <ul>
              {entries.map((entry) => (
                <Entry
                  key={entry.trace_key}
                  to={{ pathname: `/review/${entry.trace_key}`, search }}
                  isCurrent={entry.trace_key === current}
                >
                  <Summary entry={entry} />
                </Entry>
              ))}
              {entries.length === 0 && <li className="empty muted">Nothing in this view.</li>}
            </ul>
          )}
        </Loaded>
      </div>
      <Pager
        offset={Number(filters.offset ?? 0)}
        size={PAGE_SIZE}
        total={total}
        onTurn={(offset) => setSearch({ offset: String(offset) })}
      />
    </section>
  );
}
