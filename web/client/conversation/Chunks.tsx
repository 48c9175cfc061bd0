import { BookOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Chunk } from '../../../lib/domain/case.ts';
import { count } from '../format.ts';
import { Badge } from '../ui/Badge.tsx';
import { Fold, Unfolded } from './Fold.tsx';
import { TraceText } from './TraceText.tsx';

/** A few chunks are the point of the trace, and many would bury the conversation. */
const SHOWN_OPEN = 3;

export function Chunks({ query = '', chunks }: { query?: string | undefined; chunks: readonly Chunk[] }): ReactNode {
  const fold = (
    <Fold icon={BookOpen} name={`Retrieved ${count(chunks.length, 'chunk')}`} value={query} className="chunks">
      <ol className="stack">
        {chunks.map(({ id, text = '', score, selected }, position) => (
          <li key={position} className={selected === false ? 'chunk unused' : 'chunk'}>
            <p className="row muted">
              <code>{id ?? position + 1}</code>
              {score !== undefined && <span>score {score}</span>}
              {selected === false && <Badge>not shown to the model</Badge>}
            </p>
            <TraceText text={text} />
          </li>
        ))}
      </ol>
    </Fold>
  );
  return chunks.length <= SHOWN_OPEN ? <Unfolded value>{fold}</Unfolded> : fold;
}
