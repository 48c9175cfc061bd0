import { Braces, Scissors } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message, TraceRecord } from '../../../lib/domain/trace.ts';
import { sentence } from '../format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Chunks } from './Chunks.tsx';
import { Fold } from './Fold.tsx';
import { MessageView } from './MessageView.tsx';
import { TraceText } from './TraceText.tsx';
import { splitTurns } from './turns.ts';

interface Cut {
  /** The user turn, from 1, at which a case would be cut. */
  turn?: number;
  onCut?: ((turn: number) => void) | undefined;
}

export function Messages({ messages }: { messages: readonly Message[] }): ReactNode {
  return messages.map((message, position) => <MessageView key={position} message={message} />);
}

function Turn({ number, messages, turn, onCut }: Cut & { number: number; messages: Message[] }): ReactNode {
  const isChosen = onCut !== undefined && number === turn;
  return (
    <div id={`turn-${number}`} className={isChosen ? 'turn chosen' : 'turn'}>
      {onCut && (
        <button type="button" className="button quiet turn-mark" aria-pressed={isChosen} onClick={() => onCut(number)}>
          {isChosen && <Scissors />}
          Turn {number}
          {isChosen && ' is the one under test'}
        </button>
      )}
      <Messages messages={messages} />
    </div>
  );
}

/** A whole trace. Every field is somewhere on the page, since a reader also looks for personal data. */
export function Conversation({ trace, ...cut }: Cut & { trace: TraceRecord }): ReactNode {
  const { messages, retrievals = [], feedback = [], ...fields } = trace;
  const [opening = [], ...turns] = splitTurns(messages);
  return (
    <div className="conversation">
      <Messages messages={opening} />
      {retrievals.map(({ query, documents }, position) => (
        <Chunks key={position} query={query} chunks={documents} />
      ))}
      {turns.map((said, index) => (
        <Turn key={index} number={index + 1} messages={said} {...cut} />
      ))}
      {trace.error && (
        <Notice tone="bad">
          <strong>Error</strong> <TraceText text={trace.error.message ?? ''} />
        </Notice>
      )}
      {feedback.map(({ rating = 'neutral', comment = '' }, position) => (
        <Notice key={position} tone={rating === 'negative' ? 'warn' : 'plain'}>
          <strong>{sentence(rating)} feedback</strong> <TraceText text={comment} />
        </Notice>
      ))}
      <Fold icon={Braces} name="Other fields" value={fields} />
    </div>
  );
}
