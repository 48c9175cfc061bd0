import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { Navigate, useLocation, useNavigate, useParams } from 'react-router';
import {
  type Input,
  KEEP_PREVIOUS,
  type Output,
  send,
  toSearch,
  useApi,
  useChange,
  useHasRole,
  useSearch,
  useSession,
} from '../api.ts';
import { ShortcutsOff, useNextAndPrevious, useShortcut } from '../shell/shortcuts.ts';
import { NoCandidates } from '../traces/rows.tsx';
import { Empty, Loaded, toast } from '../ui/status.tsx';
import { Candidate } from './Candidate.tsx';
import { PAGE_SIZE, QueuePane } from './QueuePane.tsx';

function NothingToReview({ queue, isFiltered }: { queue: Output<'queue'>; isFiltered: boolean }): ReactNode {
  const [{ draw }] = useSearch();
  if (queue.candidates === 0) return <NoCandidates />;
  if (queue.total > 0)
    return <Empty title="Others are reviewing all of these">Open one to read along, or change the filters.</Empty>;
  if (draw) {
    return (
      <Empty title="No drawn candidate is waiting" link={['/health', 'Open Health']}>
        Draw a random batch there, or read the failure rate that the last one gave.
      </Empty>
    );
  }
  return isFiltered ? (
    <Empty title="Nothing matches" link={['/review', 'Clear the filters']}>
      No candidate fits these filters.
    </Empty>
  ) : (
    <Empty title="The queue is empty" link={['/datasets', 'Open Datasets']}>
      Every cluster is labelled or covered by a case. Next, freeze the cases into a version.
    </Empty>
  );
}

/** Shown while the address names no candidate. A reviewer is given the first one that is free. */
function OpenFirstCandidate({ queue }: { queue: Output<'queue'> }): ReactNode {
  const [filters] = useSearch();
  const { search } = useLocation();
  const takesOne = useHasRole('curate') && !filters.status;
  const { mutate, data, error } = useMutation({
    mutationFn: () => send('queue/next', { filters }),
  });
  const hasWork = queue.total > 0;
  useEffect(() => {
    if (takesOne && hasWork) mutate();
  }, [takesOne, hasWork, search, mutate]);

  const key = takesOne ? data?.trace_key : queue.entries[0]?.trace_key;
  if (key) return <Navigate to={{ pathname: `/review/${key}`, search }} replace />;
  if (error) return <Empty title="No candidate could be taken">{error.message}</Empty>;
  return takesOne && hasWork && !data ? null : <NothingToReview queue={queue} isFiltered={search !== ''} />;
}

const REFRESH_MS = 20_000;

/** Never from a cache, and never refreshed unasked: a change names the revision that the reviewer saw. */
const NEVER_REFRESH = { gcTime: 0, refetchOnWindowFocus: false, refetchOnReconnect: false };

export function ReviewPage(): ReactNode {
  const { traceKey } = useParams();
  const [filters] = useSearch();
  const { search } = useLocation();
  const navigate = useNavigate();
  const { claims_as } = useSession();
  const mayCurate = useHasRole('curate');
  const queue = useApi('queue', { ...filters, limit: PAGE_SIZE }, { ...KEEP_PREVIOUS, refetchInterval: REFRESH_MS });
  const item = useApi(
    'candidate',
    { id: traceKey ?? '' },
    { ...KEEP_PREVIOUS, ...NEVER_REFRESH, enabled: traceKey !== undefined },
  );

  const free = queue.data?.entries.filter(
    (one) => one.trace_key === traceKey || [claims_as, ''].includes(one.claimed_by),
  );
  const keys = free?.map((entry) => entry.trace_key) ?? [];
  const move = useNextAndPrevious('/review', keys, traceKey);

  async function goToNext(): Promise<void> {
    if (filters.status) return move(1);
    const skip = keys.slice(0, Math.max(0, keys.indexOf(traceKey ?? '')));
    const { trace_key } = await send('queue/next', { filters, skip }).catch(() => ({ trace_key: null }));
    await navigate(`/review${trace_key ? `/${trace_key}` : ''}?${toSearch({ ...filters, offset: '' })}`, {
      flushSync: true,
    });
  }

  const [lastLabel, setLastLabel] = useState<Input<'candidate/undo'>>();
  const undo = useChange('candidate/undo', (_state, { id }) => navigate({ pathname: `/review/${id}`, search }));
  useShortcut('undo', () => {
    if (lastLabel)
      undo.mutate(lastLabel, { onSuccess: () => toast('Undone.'), onError: (error) => toast(error.message) });
    setLastLabel(undefined);
  });

  // The lease ends by itself if this does not arrive.
  useEffect(() => (mayCurate ? () => void send('queue/release', {}).catch(() => {}) : undefined), [mayCurate]);

  return (
    <div className="panes">
      <title>Review · Goldpan</title>
      <QueuePane queue={queue} current={traceKey} />
      {traceKey === undefined ? (
        <div className="rest">
          {queue.data && !queue.isPlaceholderData && <OpenFirstCandidate queue={queue.data} />}
        </div>
      ) : (
        <ShortcutsOff value={item.isPlaceholderData}>
          <Loaded query={item}>
            {(data) => <Candidate key={data.trace_key} item={data} goToNext={goToNext} onDismissed={setLastLabel} />}
          </Loaded>
        </ShortcutsOff>
      )}
    </div>
  );
}
