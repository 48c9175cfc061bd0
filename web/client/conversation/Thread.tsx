import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'react-router';
import type { ThreadTurn, Thread as Turns } from '../../../evals/review/thread.ts';
import { dateTime } from '../format.ts';
import { Status } from '../ui/status.tsx';
import { Messages, signalsByMessage } from './Conversation.tsx';

function noteOn({ is_kept, messages }: ThreadTurn): string {
  if (!messages) return is_kept ? 'too long to show here' : 'its text is not kept';
  return messages.length === 0 ? 'repeated below' : '';
}

function OtherTurn({ name, turn }: { name: string; turn: ThreadTurn }): ReactNode {
  const { trace_key, timestamp, stratum, is_kept, messages, findings } = turn;
  const { pathname, search } = useLocation();
  const page = pathname.startsWith('/traces') ? '/traces' : '/review';
  return (
    <div className="conversation other-turn">
      <p className="row muted small thread-mark">
        {is_kept ? <Link to={`${page}/${trace_key}${search}`}>{name}</Link> : name}
        <span>{[dateTime(timestamp), noteOn(turn)].filter(Boolean).join(' · ')}</span>
        <Status of={stratum} />
      </p>
      <Messages messages={messages ?? []} signals={signalsByMessage(messages ?? [], findings)} />
    </div>
  );
}

/** A trace, between the other traces of its session. It opens at that trace. */
export function Thread({ thread, children }: { thread: Turns | undefined; children: ReactNode }): ReactNode {
  const own = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    own.current?.scrollIntoView({ block: 'center' });
  }, []);
  if (!thread || thread.earlier.length + thread.later.length === 0) return children;
  return (
    <div className="thread">
      {thread.earlier.map((turn) => (
        <OtherTurn key={turn.trace_key} name="Earlier in the session" turn={turn} />
      ))}
      <p ref={own} className="row small thread-mark">
        <strong>This trace</strong>
      </p>
      {children}
      {thread.later.map((turn) => (
        <OtherTurn key={turn.trace_key} name="Later in the session" turn={turn} />
      ))}
      {thread.is_cut && <p className="row muted small thread-mark">The session is longer. Open a turn to read on.</p>}
    </div>
  );
}
