// All that the model sees of a trace. Words become hashes here, so a model holds no text.
import { groupBy, sumOf } from '../../lib/domain/collections.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import { hashWord } from '../../lib/domain/hash.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';
import { riskOf } from '../../lib/signals/risk.ts';
import { readRun } from '../../lib/signals/run.ts';
import { sightingsIn } from '../../lib/signals/signals.ts';
import { type Call, callsIn } from './calls.ts';

/** The ways of looking at a trace, each a bag of terms, and how much each counts when two traces are compared. */
export const VIEW_WEIGHTS = {
  user: 0.5,
  answers: 0.5,
  ending: 0.5,
  results: 0.15,
  tools: 0.15,
  shapes: 0.15,
  changes: 0.25,
  arguments: 0.25,
  signals: 0.15,
  setting: 0.15,
} as const;
export type View = keyof typeof VIEW_WEIGHTS;
export const VIEWS = Object.keys(VIEW_WEIGHTS) as View[];

export const COUNTS = ['messages', 'user_turns', 'calls', 'changes', 'errors', 'user_text', 'answer_text'] as const;

export interface Reading {
  readonly terms: Readonly<Record<View, readonly string[]>>;
  /** In the order of `COUNTS`. */
  readonly counts: readonly number[];
  readonly changes: readonly Call[];
  readonly signalsRisk: number;
}

export interface Profile {
  /** Each distinct term, and how often it occurs. */
  readonly terms: Uint32Array;
  readonly occurrences: Uint8Array;
  readonly counts: readonly number[];
  /** A hash of each distinct change, in ascending order. */
  readonly changes: readonly number[];
  readonly signalsRisk: number;
  /** The same for two copies of one conversation. */
  readonly fingerprint: number;
}

const TEXT_READ = 20_000;
const RESULT_READ = 200;
const TERMS_A_VIEW = 500;

/** Scripts that are written without spaces are read in pairs of characters. */
const WORD = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}|[\p{L}\p{M}\p{N}_]{2,40}/gu;

function wordsIn(texts: readonly string[]): string[] {
  const text = texts.join(' ');
  const read = text.length <= TEXT_READ ? text : `${text.slice(0, TEXT_READ / 2)} ${text.slice(-TEXT_READ / 2)}`;
  return read.toLowerCase().match(WORD) ?? [];
}

const withPairs = (terms: readonly string[]): string[] => [
  ...terms,
  ...terms.slice(1).map((term, i) => `${terms[i]} ${term}`),
];

/** Which fields a call fills, and whether with one value, two or more. */
function shapeOf({ tool, values }: Call): string[] {
  const fields = groupBy(values, ([field]) => field);
  return [...fields].map(([field, all]) => `${tool} ${field} ${Math.min(all.length, 3)}`);
}

const assignments = ({ tool, values }: Call): string[] => values.map(([field, value]) => `${tool} ${field}=${value}`);

/** The outcome, error, feedback, topic and metadata are never read, since any of them may give the answer away. */
export function readTrace(trace: TraceRecord): Reading {
  const { messages, tools, retrievals, session_id, agent, model, prompt_version } = trace;
  const run = readRun({ trace_id: '', messages, tools, retrievals, session_id });
  const findings = sightingsIn(run);
  const textsOf = (wanted: string): string[] => messages.flatMap((one) => (one.role === wanted && textOf(one)) || []);
  const [asked, answers] = [textsOf('user'), textsOf('assistant')];
  const documents = retrievals?.flatMap((one) => one.documents.map(({ text = '' }) => text)) ?? [];
  const calls = callsIn(run);
  const changes = calls.filter(({ isChange }) => isChange);
  const hundredsIn = (texts: readonly string[]): number => sumOf(texts, ({ length }) => length) / 100;
  return {
    terms: {
      user: wordsIn(asked),
      answers: wordsIn(answers),
      ending: withPairs(wordsIn(answers.slice(-2))),
      results: wordsIn([...textsOf('tool'), ...documents].map((text) => text.slice(0, RESULT_READ))),
      tools: withPairs(['^', ...calls.map(({ tool }) => tool), '$']),
      shapes: changes.flatMap(shapeOf),
      changes: changes.flatMap(assignments),
      arguments: calls.flatMap(({ values }) => values.map(([, value]) => value)),
      signals: findings.flatMap(({ signal, tool }) => (tool ? [signal, `${signal} ${tool}`] : signal)),
      setting: [`agent ${agent}`, `model ${agent} ${model}`, `prompt ${agent} ${prompt_version}`],
    },
    counts: [
      messages.length,
      asked.length,
      calls.length,
      changes.length,
      run.calls.filter(({ result }) => result?.failed).length,
      hundredsIn(asked),
      hundredsIn(answers),
    ],
    changes,
    signalsRisk: riskOf(run, findings),
  };
}

/** The low four bits name the view. */
export const termId = (view: View, term: string): number => ((hashWord(term) << 4) | VIEWS.indexOf(view)) >>> 0;
export const viewOf = (id: number): View => VIEWS[id & 15] as View;

export function profileOf({ terms, counts, changes, signalsRisk }: Reading): Profile {
  const occurrences = new Map<number, number>();
  for (const view of VIEWS) {
    const room = occurrences.size + TERMS_A_VIEW;
    for (const term of terms[view]) {
      const id = termId(view, term);
      const before = occurrences.get(id) ?? 0;
      if (before > 0 || occurrences.size < room) occurrences.set(id, Math.min(255, before + 1));
    }
  }
  const changeHashes = changes.map((call) => hashWord([call.tool, ...assignments(call).sort()].join('\n')));
  return {
    terms: Uint32Array.from(occurrences.keys()),
    occurrences: Uint8Array.from(occurrences.values()),
    counts: counts.map(Math.log1p),
    changes: [...new Set(changeHashes)].sort((a, b) => a - b),
    signalsRisk,
    fingerprint: hashWord([terms.user, terms.answers, terms.arguments, terms.results].join('\n')),
  };
}
