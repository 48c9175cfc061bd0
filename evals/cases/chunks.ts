// A trace does not say in which turn it retrieved. Retrievals are in order, so their words can tell.
import type { Chunk } from '../../lib/domain/case.ts';
import { textOf } from '../../lib/domain/conversation.ts';
import type { Message, Retrieval, TraceRecord } from '../../lib/domain/trace.ts';
import { likeness, stemsIn } from '../../lib/similarity/likeness.ts';
import { type Turn, turnsOf } from './turns.ts';

/** Enough to break ties alone. */
const WEIGHT_OF_POSITION = 0.05;
const READ_OF_A_TEXT = 2000;

const wordsIn = (texts: readonly string[]): Set<string> => stemsIn(texts.join(' ').slice(0, READ_OF_A_TEXT));

/** How well each retrieval fits a turn: by its query, and less by what the turn did with its documents. */
function fitWith(messages: readonly Message[], retrievals: readonly Retrieval[]): (turn: Turn) => number[] {
  const queries = retrievals.map(({ query = '' }) => wordsIn([query]));
  const documents = retrievals.map((one) => wordsIn(one.documents.map(({ text = '' }) => text)));
  return ({ from, to }) => {
    const [user, ...rest] = messages.slice(from, to) as [Message, ...Message[]];
    const calls = rest.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function?.arguments ?? ''));
    const [asked, answered] = [wordsIn([textOf(user)]), wordsIn(rest.map(textOf))];
    return retrievals.map(({ query }, i) => {
      const [sought, found] = [queries[i] as Set<string>, documents[i] as Set<string>];
      const isInCall = !!query && calls.some((given) => given.includes(JSON.stringify(query)));
      return 2 * Number(isInCall) + likeness(sought, asked) + (likeness(found, asked) + likeness(found, answered)) / 2;
    });
  };
}

/** How many retrievals come before the end of the turn, in the best match of retrievals to turns that keeps their order. */
function countUpTo({ messages, retrievals = [], error }: TraceRecord, cut: Turn): number {
  const all = turnsOf(messages);
  const turns = all.filter(({ number, from, to }) => to > from + 1 || (error && number === all.length));
  if (turns.every(({ number }) => number <= cut.number)) return retrievals.length;
  const fitsOf = fitWith(messages, retrievals);
  // For each number of retrievals placed so far: the best score, and how many of them then stand before the cut.
  let best = [{ score: 0, early: 0 }, ...retrievals.map(() => ({ score: -Infinity, early: 0 }))];
  for (const [place, turn] of turns.entries()) {
    const next = [...best];
    for (const [i, fit] of fitsOf(turn).entries()) {
      const distance = Math.abs(i / retrievals.length - place / turns.length);
      const { score, early } = next[i] as (typeof best)[number];
      const placed = {
        score: score + fit - WEIGHT_OF_POSITION * distance,
        early: early + Number(turn.number <= cut.number),
      };
      if (placed.score > (next[i + 1]?.score ?? 0)) next[i + 1] = placed;
    }
    best = next;
  }
  return best.at(-1)?.early ?? 0;
}

/** A later chunk may hold the answer that the agent did not have. */
export function chunksUpTo(trace: TraceRecord, turn: Turn): Chunk[] {
  if (!trace.retrievals?.length) return [];
  return trace.retrievals
    .slice(0, countUpTo(trace, turn))
    .flatMap(({ query, documents }) => documents.map((one) => ({ ...one, query })));
}
