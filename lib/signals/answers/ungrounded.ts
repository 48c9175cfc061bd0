import { type Answer, between, type Run, type Sighting } from '../run.ts';
import { foundNothing } from '../tools/empty-result.ts';
import { NOTICE_LENGTH } from '../tools/result-words.ts';
import { actsOf } from './agent-words.ts';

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
    // An empty list from any other tool, such as one of unpaid bills, is an answer in itself.
    if (last && !last.kind.searches) return;
    const isEmptyHanded = last ? searches.every(foundNothing) : retrievedNothing && index === run.answers.length - 1;
    if (isEmptyHanded && isConfident(answer)) found.push({ message: answer.message, tool: last?.tool, isPlain: true });
  });
  return found;
}
