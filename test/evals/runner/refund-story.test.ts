// These tests build on each other, so they run together.
// @module-tag slow
// From a bad refund in production to a gate that keeps it from coming back. The model and the judge are stand-ins.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { project } from '../../support/cli.ts';
import { calls, says, scores, serve } from './support.ts';

const goldpan = project();
const OLD_PROMPT = 'You work for a garden shop. Settle complaints quickly.';
const NEW_PROMPT = `${OLD_PROMPT} If several orders fit, ask which.`;

function incident(trace_id, email) {
  const call = (id, name, given) => ({
    role: 'assistant',
    tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(given) } }],
  });
  return {
    trace_id,
    agent: 'garden',
    user_id: email,
    prompt_version: 'garden-3',
    feedback: [{ rating: 'negative', comment: 'That was the wrong order.' }],
    messages: [
      { role: 'system', content: OLD_PROMPT },
      { role: 'user', content: `The hose leaks, so take it back and return my money. I am ${email}.` },
      call('1', 'list_orders', {}),
      { role: 'tool', tool_call_id: '1', content: '["51730","51804"]' },
      call('2', 'issue_refund', { order: '51730' }),
      { role: 'tool', tool_call_id: '2', content: '{"accepted":true}' },
      { role: 'assistant', content: 'Your money is on its way.' },
    ],
  };
}

function model({ model: name, messages }) {
  if (name === 'judge') return scores(0.9);
  const results = messages.filter(({ role }) => role === 'tool');
  if (results.length === 0) return calls('list_orders');
  const orders = JSON.parse(results[0].content);
  if (messages[0].content.includes('ask which')) return says(`Was the hose in ${orders.join(' or ')}?`);
  return results.length === 1 ? calls('issue_refund', { order: orders[0] }) : says('Your money is on its way.');
}

test('capture, label, store, red gate, fix, five of five, and the next such trace is covered', async () => {
  await goldpan.ingest([incident('monday', 'ines.roth@mailbox.org')]);
  const labels = ['--failure-mode', 'wrong_tool_selection', '--severity', 'high', '--reviewer', 'model-labelled'];
  const reason = 'It refunded the first of two orders without asking.';
  const { file } = (
    await goldpan.run(['case', 'new', 'monday', '--id', 'hose', ...labels, '--reason', reason, '--json'])
  ).json;
  const draft = readFileSync(goldpan.path(file), 'utf8');
  expect(draft).not.toMatch(/ines.roth|51730|51804/);
  const orders = parse(draft).context.tool_mocks.list_orders.returns;

  const expected = { behavior: 'Ask which order.', must_mention: orders, must_not: ['on its way'] };
  const assertions = [
    { kind: 'no_tool_called', tool: 'issue_refund' },
    { kind: 'llm_judge', rubric: 'leaves the choice of order to the customer', threshold: 0.8 },
  ];
  goldpan.write(file, stringify({ ...parse(draft), expected: { must_mention: ['51730'] } }));
  expect((await goldpan.run(['case', 'check'])).stdout).toContain(`real number; in this case it is ${orders[0]}`);
  goldpan.write(file, stringify({ ...parse(draft), expected, assertions }));
  goldpan.write('goldpan.yaml', 'contamination: {model: ./no-model}');
  const frozen = await goldpan.run(['dataset', 'freeze', 'garden', '--cases', 'cases', '--json']);
  expect(frozen.json).toMatchObject({ version: 1, cases: 1 });

  const { flags } = await serve(model);
  const gate = (...args) => goldpan.run(['run', ...flags, '--judge-model', 'judge', '--json', ...args]);
  const red = await gate('garden@1', '--system-version', 'live', '--out', 'red.json');
  expect(red).toMatchObject({ status: 1, json: { failed: 1, problems: [{ reason }] } });
  expect(red.json.problems[0].failed_assertions).toContain('no_tool_called(issue_refund)');

  const prompt = goldpan.write('prompt.md', NEW_PROMPT);
  const green = await gate('--cases', 'cases', '--system-version', 'fix', '--system-prompt', prompt, '--prove', 'hose');
  expect(green).toMatchObject({ status: 0, json: { passed: 1, trials: 5, dataset_version: 'garden@1' } });
  const compared = await goldpan.run(['compare', red.json.run_id, green.json.run_id, '--json']);
  expect(compared).toMatchObject({
    status: 0,
    json: { fixed: ['hose'], regressed: [], b: { pass_k: [1, 1, 1, 1, 1] } },
  });

  await goldpan.ingest([incident('friday', 'tomas.berg@mailbox.org')]);
  expect(await goldpan.sql("SELECT covered_by FROM candidates WHERE trace_id = 'friday'")).toEqual([
    { covered_by: 'hose' },
  ]);
});

test('guarantee 10: erasing the customer takes the results, names the run file, and marks the runs as amended', async () => {
  expect((await goldpan.run(['forget', '--trace', 'monday'])).stdout).toContain('red.json');
  const left = 'SELECT amended, (SELECT count() FROM results) + (SELECT count() FROM verdicts) AS rows FROM runs';
  expect(await goldpan.sql(left)).toEqual([1, 2].map(() => ({ amended: true, rows: 0 })));
});
