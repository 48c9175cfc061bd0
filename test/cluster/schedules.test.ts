// No scheduler runs here. These read the manifests, and run the commands that they name.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { packagePath } from '../../lib/domain/package.ts';
import { project } from '../support/cli.ts';
import { docText } from '../support/docs.ts';
import { traces } from '../support/traces.ts';
import { emptyClickHouse } from './support.ts';
import { tool } from './tools.ts';

const deployed = (name) => readFileSync(packagePath('deploy', name), 'utf8');

test('the health alerts pass their cases in promtool, and each has a line in the manual', async () => {
  const cases = packagePath('deploy/prometheus/health.test.yml');
  expect(await tool('promtool', ['test', 'rules', cases])).toContain('SUCCESS');
  const checks = parse(deployed('prometheus/health.test.yml')).tests.flatMap((one) => one.alert_rule_test);
  for (const { alert, expr } of parse(deployed('prometheus/health.yml')).groups[0].rules) {
    expect(checks.some(({ alertname, exp_alerts }) => alertname === alert && exp_alerts.length > 0)).toBe(true);
    for (const name of [alert, ...expr.match(/goldpan_\w+/g)]) expect(docText('health.md')).toContain(`\`${name}\``);
  }
});

test('Kubernetes and Compose schedule the same three commands, and those run on a server', async () => {
  const built = await tool('kustomize', ['build', packagePath('deploy/kubernetes')]);
  const objects = parseAllDocuments(built).map((one) => one.toJS());
  const pods = objects
    .filter(({ kind }) => kind === 'CronJob')
    .sort((a, b) => a.spec.schedule.localeCompare(b.spec.schedule))
    .map(({ spec }) => spec.jobTemplate.spec.template.spec);
  const commands = pods.map(({ containers }) => containers[0].args);
  expect([...deployed('schedule').matchAll(/"\$@" (.+)/g)].map(([, line]) => line.split(' '))).toEqual(commands);

  const setup = objects.find(({ kind }) => kind === 'Job').spec.template.spec;
  expect(pods).toEqual(
    commands.map((args) => ({ ...setup, restartPolicy: 'Never', containers: [{ ...setup.containers[0], args }] })),
  );

  const goldpan = project({ HF_HUB_OFFLINE: '1', KAFKA_BROKERS: '', CLICKHOUSE_URL: await emptyClickHouse() });
  await goldpan.run(['setup']);
  await goldpan.ingest(traces(2, { outcome: 'failure' }));
  goldpan.write(
    'cases/one.yaml',
    `{ id: one, origin: { reviewed_by: support_lead, reason: It guessed. }, assertions: [{ kind: refusal }],
       input: { messages: [{ role: user, content: cancel it }] } }`,
  );
  expect((await goldpan.run(['dataset', 'freeze', 'core'])).status).toBe(0);
  const results = [];
  for (const args of commands) results.push(await goldpan.run([...args, '--json']));
  expect(results).toMatchObject([
    { status: 0, json: { findings: [] } },
    { status: 0, json: { dataset: 'recent', version: 1 } },
    { status: 0, json: { audit: { last: { findings: 0 } }, datasets: [{ job: 'core' }, { job: 'rolling' }] } },
  ]);
});

test('reviewers in separate processes get different clusters from one server', async () => {
  const goldpan = project({ KAFKA_BROKERS: '', CLICKHOUSE_URL: await emptyClickHouse() });
  await goldpan.run(['setup']);
  await goldpan.ingest(traces(2, { outcome: 'failure' }));
  const next = (name) => goldpan.run(['review', 'next', '--search', 't-', '--reviewer', name, '--json']);
  const claimed = await Promise.all(['a', 'b'].map(next));
  expect(claimed.map(({ json }) => json.candidate.trace_id).sort()).toEqual(['t-0', 't-1']);
});
