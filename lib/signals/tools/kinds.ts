// What a tool does, as far as the everyday words in its name tell.
import { LANGUAGES, vocabulary } from '../languages/index.ts';
import type { ChangeStems } from '../languages/language.ts';
import { withoutAccents } from '../phrases/words.ts';

export type Change = keyof ChangeStems;

export interface ToolKind {
  /** Undefined for a tool that only reads, or whose name does not say. */
  readonly change: Change | undefined;
  readonly searches: boolean;
  readonly handsOver: boolean;
  /** It is meant to be called until something is ready. */
  readonly waits: boolean;
  /** Its results quote errors that are not its own. */
  readonly readsLogs: boolean;
}

const CHANGES: readonly Change[] = ['remove', 'modify', 'pay', 'send', 'create'];
const STEMS = CHANGES.map((change) => {
  const stems = LANGUAGES.flatMap(({ changes }) => changes[change].split('/'));
  return { change, pattern: new RegExp(`^(?:${stems.join('|')})`) };
});
const SEARCHES = new Set(vocabulary('searches'));
const READS = new Set([...SEARCHES, ...vocabulary('reads')]);
const HANDS_OVER = new Set(vocabulary('handsOver'));

/** The words of a text or a name such as `getOrder_v2`, in lower case. */
export function spellingsOf(text: string): string[] {
  const spaced = withoutAccents(text).replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[a-z]+/g) ?? [];
}

export const changeNamedBy = (word: string): Change | undefined =>
  STEMS.find(({ pattern }) => pattern.test(word))?.change;

function changeOf(words: readonly string[]): Change | undefined {
  // `update_status` changes something, while `refund_status` and `payments` name a thing.
  const named = words.map((word) => (/(?:s|ing)$/.test(word) ? undefined : changeNamedBy(word)));
  if (named[0] === 'modify') return 'modify';
  if (words.some((word) => READS.has(word))) return undefined;
  const moves = named.includes('pay') && (named[0] === 'create' || named[0] === 'send');
  return moves ? 'pay' : named.find(Boolean);
}

function kindOf(name: string): ToolKind {
  const words = spellingsOf(name);
  const handsOver = words.some((word) => HANDS_OVER.has(word));
  return {
    change: handsOver ? undefined : changeOf(words),
    searches: words.some((word) => SEARCHES.has(word)),
    handsOver,
    waits: words.some((word) => /^(?:wait|poll|sleep|status|progress)$/.test(word)),
    readsLogs: words.some((word) => /^(?:logs?|errors?|exceptions?|alerts?|incidents?|stacktrace)$/.test(word)),
  };
}

const MAX_NAME_LENGTH = 100;
const MAX_REMEMBERED = 2000;

/** An agent uses few names of tools and arguments, again and again. */
export function rememberedByName<Value>(workOut: (name: string) => Value): (name: string) => Value {
  const remembered = new Map<string, Value>();
  return (given) => {
    const name = given.slice(0, MAX_NAME_LENGTH);
    let value = remembered.get(name);
    if (value === undefined) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      value = workOut(name);
      remembered.set(name, value);
    }
    return value;
  };
}

export const toolKindOf = rememberedByName(kindOf);
