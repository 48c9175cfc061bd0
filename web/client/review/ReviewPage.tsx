import { type ReactNode, useEffect, useState } from 'react';
import { useLocation, useNavigate, useParams } from 'react-router';
import { type Input, KEEP_PREVIOUS, send, toSearch, useApi, useChange, useMay, useSession } from '../api.ts';
import { ShortcutsOff, useShortcut } from '../shell/shortcuts.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { toast } from '../ui/Toast.tsx';
import { useSearch } from '../use-search.ts';
import { Arrival } from './Arrival.tsx';
import { Candidate } from './Candidate.tsx';
import { PAGE_SIZE, QueuePane } from './QueuePane.tsx';
import { useWalk } from './use-walk.ts';

const REFRESH_MS = 20_000;

/** Never from a cache, and never refreshed unasked: a change names the revision that the reviewer saw. */
const AS_SEEN = { gcTime: 0, refetchOnWindowFocus: false, refetchOnReconnect: false };

export function ReviewPage(): ReactNode {
  const { traceKey } = useParams();
  const [filters] = useSearch();
  const { search } = useLocation();
  const navigate = useNavigate();
  const { claims_as } = useSession();
  const mayCurate = useMay('curate');
  const queue = useApi('queue', { ...filters, limit: PAGE_SIZE }, { ...KEEP_PREVIOUS, refetchInterval: REFRESH_MS });
  const item = useApi(
    'candidate',
    { id: traceKey ?? '' },
    { ...KEEP_PREVIOUS, ...AS_SEEN, enabled: traceKey !== undefined },
  );

  const free = queue.data?.entries.filter(
    (one) => one.trace_key === traceKey || [claims_as, ''].includes(one.claimed_by),
  );
  const keys = free?.map((entry) => entry.trace_key) ?? [];
  const walk = useWalk('/review', keys, traceKey);

  async function goOn(): Promise<void> {
    if (filters.status) return walk(1);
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
        <div className="rest">{queue.data && !queue.isPlaceholderData && <Arrival queue={queue.data} />}</div>
      ) : (
        <ShortcutsOff value={item.isPlaceholderData}>
          <Loaded query={item}>
            {(data) => <Candidate key={data.trace_key} item={data} goOn={goOn} onDismissed={setLastLabel} />}
          </Loaded>
        </ShortcutsOff>
      )}
    </div>
  );
}
