import { isObject, tryJson } from '../../domain/json.ts';
import { has } from '../phrases/finder.ts';
import { type Answer, between, type Call, type Run, type Sighting } from '../run.ts';
import { NOTICE_LENGTH, phrasesInResult } from '../tools/result-words.ts';
import { actsOf } from './agent-words.ts';

/** An empty list, beside nothing but counts, flags and the query. */
function holdsNothing(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(holdsNothing);
  if (!isObject(value)) return value === null;
  const inner = Object.values(value).filter((item) => typeof item === 'object');
  return inner.every(holdsNothing) && (inner.some(Array.isArray) || inner.length === Object.keys(value).length);
}

function foundNothing({ result, kind }: Call): boolean {
  if (!result || result.failed || kind.change || result.text.length > NOTICE_LENGTH) return false;
  const text = result.text.trim();
  if (text === '' || text === 'null' || text === 'None') return kind.searches;
  if (/^[[{]/.test(text) && holdsNothing(tryJson(text))) return true;
  return text.includes(' ') && has(phrasesInResult(text), 'nothingFound');
}

const MIN_LENGTH = 25;
const OPENS_WITH_NO =
  /^(?:\S+ ){0,4}?(?:no|not|none|nothing|zero|0|\w+n't|aucune?|pas|keine?n?|nicht|n[ãa]o|nenhuma?|non|nessuna?|geen|niet)\s/i;

function isConfident({ text }: Answer): boolean {
  const firstSentence = /^[^.!?]*(.?)/.exec(text.slice(0, NOTICE_LENGTH));
  if (text.length < MIN_LENGTH || firstSentence?.[1] === '?' || OPENS_WITH_NO.test(firstSentence?.[0] ?? ''))
    return false;
  return !actsOf(text).has('admits');
}

export function ungroundedAnswer(run: Run): Sighting[] {
  const found: Sighting[] = [];
  const { retrievals = [] } = run.trace;
  const retrievedNothing = retrievals.length > 0 && retrievals.every(({ documents }) => documents.length === 0);
  run.answers.forEach((answer, index) => {
    const earlier = run.answers[index - 1]?.message ?? -1;
    const searches = answer.message - earlier > 2 ? between(run.calls, earlier, answer.message) : [];
    const last = searches.at(-1);
    const isEmptyHanded = last ? searches.every(foundNothing) : retrievedNothing && index === run.answers.length - 1;
    if (!isEmptyHanded || !isConfident(answer)) return;
    // An empty list from any other tool, such as one of unpaid bills, is an answer in itself.
    if (!last || last.kind.searches) found.push({ message: answer.message, tool: last?.tool, isPlain: true });
  });
  return found;
}
