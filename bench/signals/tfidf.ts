// The baseline for the learned risk: TF-IDF and a few counts in a logistic regression, with the usual settings.
import { sumOf } from '../../lib/domain/collections.ts';
import { calledTools, textOf, userTurns } from '../../lib/domain/conversation.ts';
import type { TraceRecord } from '../../lib/domain/trace.ts';

type Features = [column: number, value: number][];

const STEPS = 300;
const LEARNING_RATE = 0.5;
const MOMENTUM = 0.9;

function wordCounts({ messages }: TraceRecord): Map<string, number> {
  const said = messages.filter(({ role }) => role === 'user' || role === 'assistant').map(textOf);
  const words =
    [...said, ...calledTools(messages)]
      .join(' ')
      .toLowerCase()
      .match(/\w{2,}/g) ?? [];
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function sizes({ messages }: TraceRecord): number[] {
  const errors = messages.filter((message) => message.role === 'tool' && /^error/i.test(textOf(message)));
  return [messages, userTurns(messages), calledTools(messages), errors].map(({ length }) => Math.log1p(length));
}

/** Gives a function that scores a trace. The penalty is that of scikit-learn's default, C = 1. */
export function fitTfIdf(traces: readonly TraceRecord[], failed: readonly boolean[]): (trace: TraceRecord) => number {
  const holders = new Map<string, number>();
  for (const trace of traces) for (const [word] of wordCounts(trace)) holders.set(word, (holders.get(word) ?? 0) + 1);
  const allSizes = traces.map(sizes);
  const means = (allSizes[0] ?? []).map((_, i) => sumOf(allSizes, (one) => one[i] ?? 0) / traces.length);
  // Column 0 is the intercept, and the sizes follow it.
  const columns = new Map([...holders.keys()].map((word, i) => [word, 1 + means.length + i]));

  function featuresOf(trace: TraceRecord): Features {
    const words = [...wordCounts(trace)].flatMap(([word, count]): Features => {
      const rarity = 1 + Math.log((1 + traces.length) / (1 + (holders.get(word) ?? 0)));
      const column = columns.get(word);
      return column === undefined ? [] : [[column, (1 + Math.log(count)) * rarity]];
    });
    const length = Math.sqrt(sumOf(words, ([, value]) => value ** 2));
    return [
      [0, 1],
      ...sizes(trace).map((size, i): Features[number] => [1 + i, size - (means[i] ?? 0)]),
      ...words.map(([column, value]): Features[number] => [column, value / length]),
    ];
  }

  const rows = traces.map(featuresOf);
  let weights = new Float64Array(1 + means.length + columns.size);
  let speed = weights;
  const scoreOf = (features: Features): number => sumOf(features, ([column, value]) => value * (weights[column] ?? 0));
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight, column) => (column === 0 ? 0 : weight));
    for (const [i, features] of rows.entries()) {
      const error = 1 / (1 + Math.exp(-scoreOf(features))) - Number(failed[i]);
      for (const [column, value] of features) (gradient[column] as number) += error * value;
    }
    speed = speed.map((value, i) => MOMENTUM * value - (LEARNING_RATE * (gradient[i] ?? 0)) / rows.length);
    weights = weights.map((value, i) => value + (speed[i] ?? 0));
  }
  return (trace) => scoreOf(featuresOf(trace));
}
