import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../lib/domain/package.ts';
import { caseText, OFFLINE } from '../support/cases.ts';
import { project } from '../support/cli.ts';

// An environment of its own keeps its many dependencies apart from those of the telemetry SDKs.
const ENVIRONMENT = packagePath('.cache/inspect');
const PYTHON = `${ENVIRONMENT}/bin/python`;

beforeAll(() => {
  if (!existsSync(PYTHON)) execFileSync('python3', ['-m', 'venv', ENVIRONMENT]);
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--no-compile', 'inspect-ai==0.3.299']);
});

test('Inspect loads an export, with its history and tool calls, and scores it', async () => {
  const { run, write, path } = project(OFFLINE);
  const messages = [
    { role: 'user', content: 'Where is parcel 55102?' },
    { role: 'assistant', tool_calls: [{ id: 'c1', function: { name: 'parcel', arguments: { id: 55102 } } }] },
    { role: 'tool', tool_call_id: 'c1', content: 'packed' },
    { role: 'user', content: 'Well?' },
  ];
  const context = { system_prompt: 'Be brief.' };
  write('cases/a.yaml', caseText('a', { input: { messages }, context, expected: { answer: 'packed' } }));
  write('cases/b.yaml', caseText('b', { expected: { answer: 'delivered' } }));
  await run(['dataset', 'freeze', 'core']);
  await run(['dataset', 'export', 'core@1', '--format', 'inspect', '--out', 'core.jsonl']);

  const task = [packagePath('test/clients/inspect_task.py'), path('core.jsonl'), path('logs')];
  const { status, samples } = JSON.parse(execFileSync(PYTHON, task, { encoding: 'utf8' }));
  expect(status).toBe('success');
  expect(samples).toMatchObject([
    { id: 'a', score: 'C', metadata: { dataset: 'core', dataset_version: 1 } },
    { id: 'b', score: 'I' },
  ]);
  expect(samples[0].input).toMatchObject([
    { role: 'system', content: 'Be brief.' },
    { role: 'user' },
    { role: 'assistant', tool_calls: [{ function: 'parcel', arguments: { id: 55102 } }] },
    { role: 'tool', tool_call_id: 'c1' },
    { role: 'user' },
  ]);
});
