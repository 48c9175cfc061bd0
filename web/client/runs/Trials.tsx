import { type ReactNode, useState } from 'react';
import type { Step, TrialResult } from '../../../lib/domain/run.ts';
import { useApi } from '../api.ts';
import { Bubble, ToolCall, ToolResult } from '../conversation/MessageView.tsx';
import { TraceText } from '../conversation/TraceText.tsx';
import { whole } from '../format.ts';
import { Status } from '../ui/Badge.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Notice } from '../ui/Notice.tsx';

function StepView({ step }: { step: Step }): ReactNode {
  if (step.type === 'message') return <Bubble from="assistant" text={step.text} />;
  if (step.type === 'retrieval') return <p className="muted small">Retrieved {step.ids.join(', ') || 'nothing'}</p>;
  return (
    <>
      <ToolCall name={step.name} input={step.arguments} />
      <ToolResult name={step.mocked ? 'Mock' : 'No mock'} text={step.result} />
    </>
  );
}

/** It opens at the first trial that did not pass. */
function Trial({ title, trials }: { title: string; trials: readonly TrialResult[] }): ReactNode {
  const [chosen, choose] = useState(
    Math.max(
      0,
      trials.findIndex(({ status }) => status !== 'passed'),
    ),
  );
  const trial = trials[chosen];
  if (!trial) return <p className="muted">The trials of this case have aged out.</p>;
  return (
    <div className="trial">
      <div className="row small">
        <strong className="clip">{title}</strong>
        <span className="muted grow">
          {whole(trial.latency_ms)} ms{trial.tokens !== null && ` · ${whole(trial.tokens)} tokens`}
        </span>
        {trials.length > 1 && (
          <select
            aria-label={`Trial of ${title}`}
            value={chosen}
            onChange={({ target }) => choose(Number(target.value))}
          >
            {trials.map(({ trial: number, status }, index) => (
              <option key={number} value={index}>
                Trial {number}: {status}
              </option>
            ))}
          </select>
        )}
      </div>
      {trial.trajectory.map((step, position) => (
        <StepView key={position} step={step} />
      ))}
      {trial.error && <Notice tone="bad">{trial.error}</Notice>}
      {trial.judgements.map(({ assertion, status, detail }) => (
        <p key={assertion} className="row judgement">
          <Status of={status} />
          <span>
            <code>{assertion}</code>{' '}
            <span className="muted">
              <TraceText text={detail} />
            </span>
          </span>
        </p>
      ))}
    </div>
  );
}

export function Trials({ title, id, case_id }: { title: string; id: string; case_id: string }): ReactNode {
  return (
    <Loaded query={useApi('run/trials', { id, case_id })}>{(trials) => <Trial title={title} trials={trials} />}</Loaded>
  );
}
