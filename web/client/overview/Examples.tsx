import { Scissors } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { type Output, toSearch, useApi, useHasRole } from '../api.ts';
import { Conversation } from '../conversation/Conversation.tsx';
import { TraceText, WithPseudonyms } from '../conversation/TraceText.tsx';
import { count, dateTime } from '../format.ts';
import type { CaseStart } from '../review/use-draft.ts';
import { LabelButton, LabelResult, useSelection } from '../traces/selection.tsx';
import { Disclosure } from '../ui/controls.tsx';
import { Card } from '../ui/layout.tsx';
import { Badge, Loaded, Status } from '../ui/status.tsx';

type Pattern = Output<'pattern'>;
type Example = Pattern['examples'][number];

/** A model's failure mode is never put into a person's form. */
const suggestedMode = ({ failure_mode, failure_mode_by }: Pattern): string =>
  failure_mode_by === 'model' ? '' : failure_mode;

const startOf = (pattern: Pattern, example: Example): CaseStart => ({
  failure_mode: suggestedMode(pattern),
  failing: example.failing_message?.index,
});

/** Opens the case form on the turn that failed. */
export function StartCase({
  pattern,
  example,
  isMain,
}: {
  pattern: Pattern;
  example: Example;
  isMain?: boolean;
}): ReactNode {
  return (
    <Link
      className={isMain ? 'button primary' : 'button quiet'}
      to={`/review/${example.trace_key}?${toSearch({ pattern: pattern.id })}`}
      state={startOf(pattern, example)}
    >
      <Scissors /> Start a case
    </Link>
  );
}

function WholeConversation({ example }: { example: Example }): ReactNode {
  return (
    <Loaded query={useApi('candidate', { id: example.trace_key })}>
      {({ trace, findings }) => (
        <Conversation trace={trace} findings={findings} failing={example.failing_message?.index} />
      )}
    </Loaded>
  );
}

const SPEAKERS: Readonly<Record<string, string>> = {
  assistant: 'the agent',
  user: 'the user',
  tool: 'a tool',
  function: 'a tool',
};

/** The server cuts the user's words a little past this length, even within a word. */
const SHOWN_LETTERS = 280;
const withEllipsis = (text: string): string =>
  text.length > SHOWN_LETTERS ? `${text.slice(0, SHOWN_LETTERS).replace(/\s\S*$/, '')} …` : text;

function ExampleView({ pattern, example, box }: { pattern: Pattern; example: Example; box: ReactNode }): ReactNode {
  const {
    trace_key,
    stratum,
    timestamp,
    agent,
    prompt_version,
    topic,
    opening,
    failing_message: step,
    holdout,
    verdict,
  } = example;
  return (
    <li className="example">
      <div className="row wrap small">
        {box}
        <Status of={stratum} />
        {verdict && <Badge>labelled {verdict}</Badge>}
        {holdout && <Badge>holdout</Badge>}
        <span className="muted clip grow">
          {[dateTime(timestamp), agent, prompt_version, topic].filter(Boolean).join(' · ')}
        </span>
        <span className="row">
          <Link className="button quiet" to={`/traces/${trace_key}?${toSearch({ pattern: pattern.id })}`}>
            Open
          </Link>
          {useHasRole('curate') && !holdout && opening && <StartCase pattern={pattern} example={example} />}
        </span>
      </div>
      <p className="preview">
        <span className="muted">User: </span>
        <WithPseudonyms brief text={opening ? withEllipsis(example.said) : 'No message'} />
      </p>
      {step && (
        <div className="failing-step">
          <p className="speaker">
            Failing step: message {step.index + 1}, from {SPEAKERS[step.role] ?? step.role}
          </p>
          <TraceText text={step.text || '(empty)'} />
        </div>
      )}
      <Disclosure className="whole" summary="Whole conversation">
        <WholeConversation example={example} />
      </Disclosure>
    </li>
  );
}

export function Examples({ pattern }: { pattern: Pattern }): ReactNode {
  const { id, examples, traces } = pattern;
  const selection = useSelection(examples);
  const [labelled, setLabelled] = useState<Output<'traces/label'>>();
  const mayLabel = useHasRole('curate');
  const note = (
    <>
      Chosen to differ from each other.{' '}
      <Link to={`/traces?${toSearch({ pattern: id })}`}>See all {count(traces, 'trace')}</Link>
    </>
  );
  const actions = mayLabel && (
    <>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is `allBox` */}
      <label className="row muted">{selection.allBox} Select all</label>
      <LabelButton selection={selection} failureMode={suggestedMode(pattern)} onDone={setLabelled} />
    </>
  );
  return (
    <>
      <LabelResult result={labelled} onUndone={() => setLabelled(undefined)} />
      <Card title="Examples" note={note} actions={actions}>
        <ul>
          {examples.map((example) => (
            <ExampleView
              key={example.trace_key}
              pattern={pattern}
              example={example}
              box={mayLabel && selection.boxOf(example)}
            />
          ))}
        </ul>
      </Card>
    </>
  );
}
