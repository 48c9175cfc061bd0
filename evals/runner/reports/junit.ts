import { create } from 'xmlbuilder2';
import { sumOf } from '../../../lib/domain/collections.ts';
import type { CaseResult, Run } from '../../../lib/domain/run.ts';
import { explainCase, labelOf, sanitise, trialTally, versionsOf } from './explain.ts';

/** xmlbuilder2 takes `&lt;` in a text for an entity, and would leave it unescaped. */
const literal = (text: string): string => sanitise(text).replaceAll('&', '&amp;');

/** One test a case. A failure that does not gate is a skipped test. */
export function junitReport(run: Run): string {
  const elementOf = ({ status, excused }: CaseResult): string | undefined =>
    ({ passed: undefined, errored: 'error', failed: excused || !run.gating ? 'skipped' : 'failure' })[status];
  const tally = (element: string): number => run.results.filter((result) => elementOf(result) === element).length;
  const counts = {
    tests: run.results.length,
    failures: tally('failure'),
    errors: tally('error'),
    skipped: tally('skipped'),
  };

  const document = create({ version: '1.0', encoding: 'UTF-8' });
  const suite = document
    .ele('testsuites', { name: 'goldpan', ...counts })
    .ele('testsuite', { name: literal(run.dataset_version), timestamp: run.started_at.slice(0, 19), ...counts });
  const properties = suite.ele('properties');
  for (const [name, value] of [['run', run.run_id], ...versionsOf(run)] as const) {
    properties.ele('property', { name, value: literal(value) });
  }
  for (const result of run.results) {
    const time = (sumOf(result.trials, (trial) => trial.latency_ms) / 1000).toFixed(3);
    const test = suite.ele('testcase', {
      name: result.case_id,
      classname: literal(result.failure_mode || 'cases'),
      time,
    });
    const element = elementOf(result);
    const message = literal([`${labelOf(result)}: ${trialTally(result)}`, ...result.failed_assertions].join('; '));
    if (element) test.ele(element, { message }).txt(literal(explainCase(result)));
    else if (result.flaky) test.ele('system-out').txt(`${message}\n${literal(explainCase(result))}`);
  }
  return `${document.end({ prettyPrint: true })}\n`;
}
