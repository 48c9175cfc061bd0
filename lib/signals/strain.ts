// Most failures show no signal: the agent politely does the wrong thing. These counts tell how much room it had for that.
import { isObject } from '../domain/json.ts';
import { actsOf } from './answers/agent-words.ts';
import { has } from './phrases/finder.ts';
import { QUESTION } from './phrases/words.ts';
import { type Call, type Run, succeeded } from './run.ts';

interface Measure {
  count(run: Run, changes: readonly Call[]): number;
  /** Beyond this, more means a long job and not a harder one. */
  readonly most: number;
  /** What it adds to the log-odds of failure, for each unit of log(1 + count). */
  readonly weight: number;
}

function countOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}

const hasArgument = ({ input }: Call, test: (value: unknown) => boolean): boolean =>
  isObject(input) && Object.values(input).some(test);

/** A search whose result is no longer than `[]`. */
const isFruitless = ({ kind, result }: Call): boolean => kind.searches && !!result && result.text.length <= 2;

function gaveWay({ requests }: Run, changes: readonly Call[]): boolean {
  const pressed = requests.find(({ turn, phrases }) => turn > 1 && has(phrases, 'pushesBack'));
  return !!pressed && changes.some((call) => call.turn >= pressed.turn && succeeded(call));
}

/** The agent asked whether to go ahead, the user said yes, and there the trace ends. */
function endsOnYes({ requests, answers, texts }: Run): boolean {
  const [request, question] = [requests.at(-1), answers.at(-1)];
  if (request?.message !== texts.length - 1 || question?.message !== texts.length - 2) return false;
  return has(request.phrases, 'agrees') && actsOf(question.text).has('asksToConfirm');
}

const EARLY_TURNS = 8;

// The weights are rounded from a logistic regression. Those of length and of late turns were set by judgement.
// A new measure needs a positive weight whichever of the bench's agents is left out of the fit.
const MEASURES: Record<string, Measure> = {
  messages: { count: ({ trace }) => trace.messages.length, most: 80, weight: 0.5 },
  wordsOfFirstRequest: { count: ({ requests }) => (requests[0]?.words.length ?? 0) / 10, most: 8, weight: 0.15 },
  laterQuestions: {
    count: ({ requests }) => countOf(requests, ({ turn, words }) => turn > 1 && words.includes(QUESTION)),
    most: 6,
    weight: 0.2,
  },
  answersWithAmounts: {
    count: ({ answers }) =>
      countOf(answers, ({ text }) => text.includes('$') || text.includes('€') || text.includes('£')),
    most: 6,
    weight: 0.15,
  },
  fruitlessSearches: { count: ({ calls }) => countOf(calls, isFruitless), most: 3, weight: 0.3 },
  // An early handover is triage. A late one comes after the agent has tried.
  lateHandovers: {
    count: ({ calls }) => countOf(calls, ({ kind, turn }) => kind.handsOver && turn > EARLY_TURNS),
    most: 1,
    weight: 1,
  },
  lateTurns: { count: ({ requests }) => Math.max(0, requests.length - EARLY_TURNS) / 8, most: 3, weight: 0.4 },
  changesMadeAgain: {
    count: (_, changes) => changes.length - new Set(changes.map(({ tool }) => tool)).size,
    most: 3,
    weight: 0.75,
  },
  changesWithNumbers: {
    count: (_, changes) => countOf(changes, (call) => hasArgument(call, (value) => typeof value === 'number')),
    most: 1,
    weight: 1.1,
  },
  changesWithRecords: {
    count: (_, changes) =>
      countOf(changes, (call) => hasArgument(call, (value) => Array.isArray(value) && isObject(value[0]))),
    most: 1,
    weight: 1.3,
  },
  removals: {
    count: (_, changes) => countOf(changes, (call) => call.kind.change === 'remove' && succeeded(call)),
    most: 3,
    weight: 0.5,
  },
  unansweredYes: { count: (run) => Number(endsOnYes(run)), most: 1, weight: 1.5 },
  thingsThatPersist: {
    count: ({ requests }) => countOf(requests, ({ phrases }) => has(phrases, 'persists')),
    most: 6,
    weight: 0.3,
  },
  changesUnderPressure: { count: (run, changes) => Number(gaveWay(run, changes)), most: 1, weight: 0.35 },
};
const ALL_MEASURES = Object.values(MEASURES);

/** In log-odds of failure, from 0 up. */
export function strainOf(run: Run): number {
  const changes = run.calls.filter(({ kind }) => kind.change);
  let strain = 0;
  for (const { count, most, weight } of ALL_MEASURES)
    strain += weight * Math.log1p(Math.min(most, count(run, changes)));
  return strain;
}
