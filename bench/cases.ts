// Cuts a case from each failed run of a task that also has a sound run, and takes the proposals as they are. One sound
// run is kept out of the proposal, and is then replayed against the case. It is measured with that run's results open
// to the mocks, as any stored trace's are, and with the run kept out of those too.
import { join } from 'node:path';
import { meaningOf, type RecordedCall, recordedCalls } from '../evals/cases/calls.ts';
import { checkCases } from '../evals/cases/check.ts';
import { draftFrom } from '../evals/cases/cut.ts';
import { newFile } from '../evals/cases/files.ts';
import { grade, recordingOf } from '../evals/cases/grade.ts';
import { findRelated, type Related } from '../evals/cases/related.ts';
import { substitutesAsIn } from '../evals/cases/substitutes/substitutes.ts';
import { turnsOf } from '../evals/cases/turns.ts';
import { verifyCases } from '../evals/cases/verify.ts';
import { createMocks } from '../evals/runner/answers.ts';
import { exactMocks } from '../evals/runner/mocks.ts';
import { toConfig } from '../lib/config/schema.ts';
import type { Case } from '../lib/domain/case.ts';
import { groupBy, sumOf } from '../lib/domain/collections.ts';
import { percent } from '../lib/domain/text.ts';
import { findCandidates, type SourceCandidate } from '../lib/store/curation/case-sources.ts';
import { openStore, type Store } from '../lib/store/open.ts';
import type { Benchmark } from './support/benchmark.ts';
import { goldpan } from './support/commands.ts';
import { sharedPath } from './support/data.ts';
import { printTable } from './support/report.ts';

const config = toConfig();

/** Telecom has no task with both a failed and a sound run. */
const AGENTS = ['retail', 'airline'];
const REPORTED = 'airline';

/** The sound run's calls, without those that the case's messages already hold. */
function callsLeft(source: SourceCandidate, content: Case, sound: readonly RecordedCall[]): RecordedCall[] {
  const cut = turnsOf(source.trace.messages)[(content.origin.turn ?? 1) - 1]?.from ?? 0;
  const done = new Set(
    recordedCalls(source.trace)
      .filter(({ at }) => at < cut)
      .map(meaningOf),
  );
  return sound.filter((call) => !done.has(meaningOf(call)));
}

async function replay(store: Store, source: SourceCandidate, content: Case, sound: SourceCandidate) {
  const calls = recordedCalls(sound.trace);
  const substitute = substitutesAsIn(content, store.keys.pseudonym, { trace: sound.trace, calls });
  const answer = createMocks(exactMocks(content, ''));
  const isAnswered = (call: RecordedCall): boolean => answer(call.tool, substitute(call.arguments)) !== undefined;
  // A note to self has no result, and is no look-up.
  const lookUps = calls.filter((call) => !call.changes && call.result?.returns !== '');
  const answered = new Set(calls.filter(isAnswered));
  const left = callsLeft(source, content, calls);
  const events = left.map((call) => ({ name: call.tool, arguments: substitute(call.arguments), mocked: true }));
  const said = recordingOf(sound.trace, calls, 1).findLast((turn) => turn.answer)?.answer ?? '';
  const { fails } = await grade(content, [{ user: '', events, answer: substitute(said) }]);
  return {
    lookUps: lookUps.length,
    answered: lookUps.filter((call) => answered.has(call)).length,
    passes: fails === false,
    passesWithMocks: fails === false && left.every((call) => answered.has(call)),
  };
}

async function measure(store: Store, source: SourceCandidate, sound: SourceCandidate) {
  const related = await findRelated(store.database, source);
  const cut = (traces: readonly Related[]): Promise<Case> =>
    draftFrom(store, config, source, traces, { accept: true, reviewer: 'bench', reason: 'It failed.' });
  // Only a run that is known to be sound takes part in a proposal.
  const content = await cut(related.map((one) => (one.trace_key === sound.trace_key ? { ...one, sound: false } : one)));
  const unseen = await cut(related.filter(({ trace_key }) => trace_key !== sound.trace_key));
  const [verification] = await verifyCases(store, [content]);
  const file = newFile('case.yaml', content);
  const [checked] = await checkCases([file], config);
  return {
    ...verification,
    ...(await replay(store, source, content, sound)),
    unseen: await replay(store, source, unseen, sound),
    isRefused: checked?.findings.some(({ level }) => level !== 'warning') ?? false,
    lines: file.text.split('\n').length,
  };
}

async function measureAgent(store: Store, agent: string) {
  const keys = await store.database.rows<{ trace_key: string }>(
    'SELECT trace_key FROM goldpan.candidates WHERE agent = {agent:String} AND NOT holdout',
    { agent },
  );
  const all = await findCandidates(
    store.database,
    keys.map((row) => row.trace_key),
  );
  all.sort((a, b) => a.trace.trace_id.localeCompare(b.trace.trace_id));
  // The sources number their tasks differently, one as numbers and one as text.
  const tasks = groupBy(all, ({ trace }) => JSON.stringify([trace.metadata?.task_id, trace.prompt_version]));
  const results = [];
  for (const runs of tasks.values()) {
    const sound = runs.filter((run) => run.sound);
    for (const [i, failure] of runs.filter((run) => run.failed).entries()) {
      const keptOut = sound[i % sound.length];
      if (keptOut) results.push(await measure(store, failure, keptOut));
    }
  }
  return results;
}

export const benchmark: Benchmark = async ({ folder, report }) => {
  const dataFolder = join(folder, 'data');
  await goldpan(['--data', dataFolder, 'ingest', sharedPath('data/traces'), '--success-rate', '1'], { cwd: folder });
  const store = await openStore({ dataFolder });
  try {
    for (const agent of AGENTS) {
      const results = await measureAgent(store, agent);
      type Result = (typeof results)[number];
      const share = (part: (one: Result) => unknown, whole: (one: Result) => number = () => 1) => {
        const [some, all] = [sumOf(results, (one) => Number(part(one))), sumOf(results, whole)];
        return { goldpan: `${some} of ${all} (${percent(some / all)})`, value: (100 * some) / all, unit: '%' };
      };
      const failing = share((one) => one.fails_recording === true);
      const answered = share(
        (one) => one.answered,
        (one) => one.lookUps,
      );
      const lines = results.map((one) => one.lines).sort((a, b) => a - b);
      printTable(
        [agent, ''],
        [
          ['Cases that fail their recording', failing.goldpan],
          ['Cases that fail the idle agent', share((one) => one.fails_idle_agent === true).goldpan],
          ['Look-ups of the sound run that the mocks answer', answered.goldpan],
          [
            '  with that run kept out of the mocks too',
            share(
              (one) => one.unseen.answered,
              (one) => one.lookUps,
            ).goldpan,
          ],
          ['Cases whose assertions the sound run meets', share((one) => one.passes).goldpan],
          ['Cases that it passes, with each of its calls answered', share((one) => one.passesWithMocks).goldpan],
          ['  with that run kept out of the mocks too', share((one) => one.unseen.passesWithMocks).goldpan],
          ['Cases that `case check` refuses', share((one) => one.isRefused).goldpan],
          ['Lines a file: least, median, most', [lines[0], lines[lines.length >> 1], lines.at(-1)].join(', ')],
        ],
      );
      if (agent !== REPORTED) continue;
      report({ work: 'Proposed cases that fail their recording', ...failing, target: { atLeast: 95 } });
      report({ work: "A sound run's look-ups that the mocks answer", ...answered, target: { atLeast: 90 } });
    }
  } finally {
    await store.close();
  }
};
