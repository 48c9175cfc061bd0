import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installPromptfoo } from '../../bench/support/promptfoo.ts';
import { caseText, OFFLINE } from '../support/cases.ts';
import { project } from '../support/cli.ts';

test('promptfoo loads and grades an export whose texts look like references and templates', {
  timeout: 600_000,
}, async () => {
  const { run, write, path, folder } = project(OFFLINE);
  const parameters = { $defs: { id: { type: 'string' } }, properties: { id: { $ref: '#/$defs/id' } } };
  const context = { tools: [{ name: 'find', parameters }], tool_mocks: { find: { returns: 'file://notes.txt' } } };
  const mentions = (value) => [{ kind: 'contains_all', values: [value] }];
  write('cases/a.yaml', caseText('a', { context, assertions: mentions('{{ 1 + 1 }}') }, 'What is {{ 1 + 1 }}?'));
  write('cases/b.yaml', caseText('b', { assertions: mentions('delivered') }));
  expect((await run(['dataset', 'freeze', 'core'])).stderr).not.toContain('.yaml');
  await run(['dataset', 'export', 'core@1', '--format', 'promptfoo', '--out', 'tests.yaml']);
  write('promptfooconfig.yaml', "prompts: ['{{question}}']\nproviders: [echo]\ntests: file://tests.yaml\n");

  const promptfoo = await installPromptfoo();
  await promptfoo(['eval', '--no-cache', '--no-write', '--output', 'out.json'], {
    cwd: folder,
    store: path('promptfoo'),
    status: 1,
  });
  const { results } = JSON.parse(readFileSync(path('out.json'), 'utf8')).results;
  const grades = Object.fromEntries(results.map(({ testCase, success }) => [testCase.description, success]));
  expect(grades).toEqual({ a: true, b: false });
});
