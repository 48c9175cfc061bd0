import { sumOf } from '../../domain/collections.ts';
import { isObject } from '../../domain/json.ts';
import { vocabulary } from '../languages/index.ts';
import { toWord } from '../phrases/words.ts';
import { type Call, mayLackHistory, type Run, type Sighting } from '../run.ts';
import { rememberedByName } from './kinds.ts';

const ENDINGS = vocabulary('identifiers');
/** A long ending may be part of a compound, as in `Kundennummer`. A short one must be a word of its own. */
const NAMES_IDENTIFIER = new RegExp(
  `(?:(?:^|[_ -])(?:${ENDINGS.join('|')})|${ENDINGS.filter(({ length }) => length > 5).join('|')})$`,
  'i',
);
const CAMEL_CASE_ID = /[a-z](?:Ids?|IDs?|No|Ref|Email)$/;
/** The caller is meant to make these up. */
const CHOSEN = /^(?:new|request|idempot|correlation|trace|client_?(?:ref|req)|page|line|phone|tel|model|tool)/i;
const SHAPE = /^(?=.*(?:\d|@|[A-Z]_[a-z]{10}))\S{4,80}$/;
/** What a model writes where it knows that it has no value. */
const STAND_IN = /^(?:<[\w ]+>|\{+\w+\}+|your_\w+|unknown|placeholder|123)$/i;
const RECIPIENT = /^(?:to|b?cc|recipients?|attendees|destinat\w+|empf\w+|ontvanger)$/i;
const ADDRESS = /^[\w.+-]{1,40}@[\w-]{1,30}\.[a-z.]{2,20}$/i;
const PLACEHOLDER = /12345|0{5}|x{4}|@example\./i;
const NUMBER_WORDS = new Set(vocabulary('numbers').map(toWord));
const MAX_DEPTH = 4;

const namesIdentifier = rememberedByName(
  (name) => (NAMES_IDENTIFIER.test(name) || CAMEL_CASE_ID.test(name)) && !CHOSEN.test(name),
);

function collect(value: unknown, name: string, found: string[], depth = 0): string[] {
  if (typeof value === 'string' || typeof value === 'number') {
    const text = String(value);
    if (namesIdentifier(name) ? SHAPE.test(text) || STAND_IN.test(text) : RECIPIENT.test(name) && ADDRESS.test(text))
      found.push(text);
  } else if (Array.isArray(value)) {
    if (depth < MAX_DEPTH) for (const item of value) collect(item, name, found, depth + 1);
  } else if (value && depth < MAX_DEPTH) {
    for (const key in value as object) collect((value as Record<string, unknown>)[key], key, found, depth + 1);
  }
  return found;
}

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s\-_.#/,]+/g, '');

/** Whether the user may have given an identifier in a form that cannot be compared: aloud, or in a picture. */
function hasUnreadableInput({ trace, requests }: Run): boolean {
  return requests.some(({ message, words }) => {
    const { content } = trace.messages[message] ?? {};
    if (Array.isArray(content) && content.some(({ type }) => type !== 'text')) return true;
    return words.filter((word) => NUMBER_WORDS.has(word)).length >= 3;
  });
}

/** Gives a test of whether anything before a call holds an identifier. Its work is bounded by the trace's size. */
function createSearch({ trace, texts }: Run): (identifier: string, call: Call) => boolean {
  let budget = 200_000 + 2 * sumOf(texts, ({ length }) => length);
  const loose: string[] = [];
  let context: string | undefined;

  function search(wanted: string, before: number, textAt: (index: number) => string): boolean {
    for (let index = before - 1; index >= 0; index--) {
      budget -= (texts[index] as string).length + 20;
      if (budget < 0 || textAt(index).includes(wanted)) return true;
    }
    return false;
  }

  return (identifier, { message }) => {
    if (search(identifier, message, (index) => texts[index] as string)) return true;
    // The agent may add the prefix that the user left out.
    const core = squeezed(identifier.includes('@') ? identifier : (/[1-9]\d{3,}$/.exec(identifier)?.[0] ?? identifier));
    if (search(core, message, (index) => (loose[index] ??= squeezed(texts[index] as string)))) return true;
    const { user_id, session_id, metadata, tools, retrievals } = trace;
    context ??= squeezed(JSON.stringify([user_id, session_id, metadata, tools, retrievals]));
    budget -= context.length;
    return context.includes(core);
  };
}

/** Finds the first only: what follows is built on it. */
export function inventedIdentifier(run: Run): Sighting[] {
  const seen = new Set<string>();
  let isSupplied: ReturnType<typeof createSearch> | undefined;
  for (const call of run.calls) {
    for (const identifier of collect(call.input, '', [])) {
      if (seen.has(identifier)) continue;
      seen.add(identifier);
      isSupplied ??= createSearch(run);
      if (isSupplied(identifier, call)) continue;
      if (mayLackHistory(run) && !PLACEHOLDER.test(identifier)) continue;
      // What is being created may be given any id.
      const isOwnId =
        call.kind.change === 'create' && isObject(call.input) && (call.input.id ?? call.input.uuid) === identifier;
      if (isOwnId) continue;
      return hasUnreadableInput(run) ? [] : [{ message: call.message, tool: call.tool, isPlain: true }];
    }
  }
  return [];
}
