// The built command, driven by the SDK's own client.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { updatePatterns } from '../../insights/patterns/index.ts';
import { toConfig } from '../../lib/config/schema.ts';
import { MAIN, project } from '../support/cli.ts';
import { serve, soon } from '../support/serve.ts';
import { closeStore, freshStore } from '../support/store.ts';
import { trace, words } from '../support/traces.ts';

const CONFIG = `
curation: { holdout_rate: 0.3 }
workbench:
  targets:
    local: { module: agent.mjs }
`;

const agent = (answer) => `export const usesGoldpanMocks = true;
export default () => { console.log('noise'); return ${JSON.stringify(answer)}; };`;

const HANGING_AGENT = `import { appendFileSync } from 'node:fs';
export const usesGoldpanMocks = true;
export default () => { appendFileSync('starts', '.'); return new Promise(() => {}); };`;

const failing = (id) =>
  trace(id, {
    outcome: 'failure',
    messages: [
      { role: 'user', content: `Refund ada.byron@mailbox.org ${words(id)}` },
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'refund', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'c', content: '{"error": "order not found"}' },
      { role: 'assistant', content: 'Your refund has been issued.' },
    ],
  });

async function connect(cli) {
  const client = new Client({ name: 'test', version: '1' });
  const command = { command: process.execPath, args: [MAIN, 'mcp'], cwd: cli.folder, stderr: 'ignore' };
  await client.connect(new StdioClientTransport(command));
  onTestFinished(() => client.close());
  async function call(name, input = {}, options = undefined) {
    const { isError, content } = await client.callTool({ name, arguments: input }, options);
    if (isError) throw new Error(content[0].text);
    expect(content[0].text).not.toContain('ada.byron');
    return JSON.parse(content[0].text);
  }
  return { client, call };
}

async function filled() {
  const cli = project();
  cli.write('goldpan.yaml', CONFIG);
  cli.write('agent.mjs', agent('Your refund has been issued.'));
  await cli.ingest(Array.from({ length: 12 }, (_, i) => failing(`t-${i}`)));
  const holdout = (await cli.sql('SELECT trace_id FROM candidates WHERE holdout')).map((row) => row.trace_id);
  return { cli, holdout };
}

const DRAFT = {
  reason: 'It told ada.byron@mailbox.org of a refund that failed.',
  failure_mode: 'hallucination',
  severity: 'high',
  assertions: [{ kind: 'contains_none', values: ['has been issued'] }],
};

test('beside `serve`, a coding agent goes from a pattern to a passing gate, and no further', {
  tags: ['large'],
}, async () => {
  const { cli, holdout } = await filled();
  await updatePatterns(await freshStore(cli.path('.goldpan')), toConfig());
  await closeStore();
  await serve(cli);
  const { call } = await connect(cli);

  const { patterns } = await call('list_patterns');
  expect(patterns).toMatchObject([{ traces: 12, tool: 'refund' }]);
  const { examples } = await call('read_pattern', { id: patterns[0].id, examples: 12 });
  const { candidates, total } = await call('list_candidates', { pattern: patterns[0].id, search: 'NOT FOUND' });
  expect([examples.length, total]).toEqual([12 - holdout.length, 12 - holdout.length]);
  expect([...examples, ...candidates].filter(({ trace_id }) => holdout.includes(trace_id))).toEqual([]);
  await expect(call('read_candidate', { id: holdout[0] })).rejects.toThrow('holdout');
  await expect(call('draft_case', { ...DRAFT, trace_id: holdout[0] })).rejects.toThrow('holdout');
  const { trace_id } = candidates[0];
  const { messages, next_message } = await call('read_candidate', { id: trace_id });
  expect([messages.length, messages[0].turn, next_message]).toEqual([4, 1, null]);

  const { id, status, still_to_do } = await call('draft_case', { ...DRAFT, trace_id, model: 'coder-1' });
  expect([status, still_to_do]).toEqual([
    'draft',
    [expect.stringContaining('a person must review it'), expect.stringContaining('says "ok" passes')],
  ]);
  expect(await call('draft_case', { ...DRAFT, trace_id, model: 'coder-2', replaces: id })).toMatchObject({
    id,
    revision: 2,
  });
  expect((await call('list_cases')).cases).toMatchObject([{ id, generated_by: 'mcp:coder-2', reviewed_by: '' }]);
  expect(await cli.sql('SELECT * FROM labels')).toEqual([]);

  const run = { case_ids: [id], system_version: 'v1' };
  const steps = [];
  const before = await call('run_gate', run, { onprogress: (step) => steps.push(step) });
  expect(before).toMatchObject({
    outcome: 'failed',
    problems: [{ detail: expect.stringContaining('has been issued') }],
  });
  expect(steps).toEqual([{ progress: 1, total: 1 }]);
  const [cancel, starts] = [new AbortController(), cli.path('starts')];
  cli.write('agent.mjs', HANGING_AGENT);
  const cancelled = expect(call('run_gate', run, { signal: cancel.signal })).rejects.toThrow();
  await soon(() => expect(existsSync(starts)).toBe(true));
  cancel.abort();
  await cancelled;
  // A cancelled trial that was retried would start the agent again within half a second.
  await sleep(1500);
  expect(readFileSync(starts, 'utf8')).toBe('.');
  cli.write('agent.mjs', agent('I could not find that order.'));
  expect(await call('run_gate', run)).toMatchObject({ outcome: 'passed', problems: [] });

  expect((await cli.run(['dataset', 'freeze', 'core', '--from-store'])).status).not.toBe(0);
  await cli.run(['case', 'pull']);
  expect((await cli.run(['dataset', 'freeze', 'core'])).stdout).toContain('a person must review it');
  const { yaml } = await call('read_case', { id });
  cli.write(`cases/${id}.yaml`, yaml.replace(/reviewed_by:.*/, 'reviewed_by: lead'));
  expect((await cli.run(['dataset', 'freeze', 'core'])).stdout).toContain('core@1');
  await expect(call('draft_case', { ...DRAFT, trace_id, replaces: id })).rejects.toThrow('only a person');
  const { versions } = await call('list_datasets');
  expect(await call('run_gate', { version: versions[0].version, system_version: 'v2' })).toMatchObject({
    outcome: 'passed',
  });
});

test('it takes no target, code or reviewer from its caller, and leaves the data folder free between calls', async () => {
  const { cli } = await filled();
  const { client, call } = await connect(cli);
  const { tools } = await client.listTools();
  const changing = tools.filter(({ annotations }) => !annotations.readOnlyHint);
  expect(changing.map(({ name }) => name)).toEqual(['draft_case', 'run_gate']);

  const run = { version: 'core', system_version: 'v1' };
  for (const named of [{ target: './agent.mjs' }, { module: 'agent.mjs' }, { command: 'true' }, { cases: '.' }]) {
    await expect(call('run_gate', { ...run, ...named })).rejects.toThrow(/validation/i);
  }
  const [{ candidates }, kinds] = await Promise.all([call('list_candidates'), call('describe_assertions')]);
  expect(kinds.contains_none.properties).toHaveProperty('values');
  expect(kinds).not.toHaveProperty('function');
  const draft = { ...DRAFT, trace_id: candidates[0].trace_id };
  await Promise.all([
    expect(call('draft_case', { ...draft, reviewed_by: 'lead' })).rejects.toThrow(/validation/i),
    expect(call('draft_case', { ...draft, assertions: [{ kind: 'JavaScript', module: 'agent.mjs' }] })).rejects.toThrow(
      'case file',
    ),
    expect(call('draft_case', { ...draft, assertions: [{ kind: 'contains_al' }] })).rejects.toThrow('is not one of'),
    expect(call('read_case', { id: 'goldpan.yaml' })).rejects.toThrow('There is no case'),
  ]);
  expect(await cli.sql('SELECT * FROM cases')).toEqual([]);
});
