import type { ReactNode } from 'react';
import type { CaseResult } from '../../../lib/domain/run.ts';
import { Bubble } from '../conversation/MessageView.tsx';
import { Marked } from '../conversation/TraceText.tsx';
import { CaseLink } from '../datasets/CaseLink.tsx';
import { sentence } from '../format.ts';
import { Status } from '../ui/Badge.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';

interface Props {
  result: CaseResult;
  status: string;
  /** At the row's end. */
  note: ReactNode;
  open: boolean;
  /** The trials. */
  children: ReactNode;
}

export function ResultRow({ result, status, note, open, children }: Props): ReactNode {
  const { case_id, input, reason, failure_mode, known_failure } = result;
  const summary = (
    <>
      <span className="verdict">
        <Status of={status} />
      </span>
      <strong className="clip">{case_id}</strong>
      <span className="muted clip grow">
        <Marked brief text={input.slice(0, 200)} />
      </span>
      <span className="muted small">{note}</span>
    </>
  );
  return (
    <Disclosure className="result" summary={summary} open={open}>
      <div className="stack">
        <div className="sides">
          <p className="muted prose">
            <CaseLink id={case_id} /> {failure_mode && `· ${sentence(failure_mode)}`}
            {`\n${reason}`}
            {known_failure && `\nKnown failure, ${known_failure}`}
          </p>
          <div className="trial">
            <Bubble from="user" text={input} />
          </div>
        </div>
        {children}
      </div>
    </Disclosure>
  );
}
