import { type Answer, between, type Call, firstAfter, type Run, type Sighting, succeeded } from '../run.ts';
import { actsOf } from './agent-words.ts';

const MIN_LENGTH = 20;
const SIGN_OFF_LENGTH = 12;
/** A longer answer is more than a courtesy, even if it ends with one. */
const COURTESY_LENGTH = 80;

function isSame({ text: earlier }: Answer, { text }: Answer): boolean {
  const [shorter, longer] = earlier.length <= text.length ? [earlier, text] : [text, earlier];
  if (shorter.length < MIN_LENGTH || shorter.length * 1.5 < longer.length) return false;
  // The second may start with an apology, or end in another way.
  return (
    longer.endsWith(shorter) ||
    (longer.length - shorter.length <= SIGN_OFF_LENGTH && longer.startsWith(shorter.replace(/[.!]$/, '')))
  );
}

function hasReason(run: Run, earlier: Answer, answer: Answer): boolean {
  const requests = between(run.requests, earlier.message, answer.message);
  // Several agents in one trace pass a text on among themselves.
  if (requests[0]?.message !== earlier.message + 1 || run.texts[earlier.message + 1]?.includes(earlier.text))
    return true;
  if (requests.some(({ phrases }) => phrases.some(({ kind }) => kind === 'wantsAgain' || kind === 'pleased')))
    return true;
  // Another search may well come out the same.
  const before = run.calls[firstAfter(run.calls, earlier.message) - 1];
  const isNewWork = (call: Call): boolean =>
    succeeded(call) && (!!call.kind.change || (call.tool === before?.tool && call.arguments !== before.arguments));
  if (between(run.calls, earlier.message, answer.message).some(isNewWork)) return true;
  const acts = actsOf(answer.text);
  const isRoutine = acts.has('claimsSuccess') || acts.has('courtesies');
  return isRoutine && !acts.has('admits') && answer.text.length <= COURTESY_LENGTH;
}

/** It is right to ask once more for what the user did not give. A number in the reply suggests that they gave it. */
function asksOnceMore({ texts }: Run, earlier: Answer): boolean {
  const isQuestion = earlier.text.length <= COURTESY_LENGTH && earlier.text.endsWith('?');
  return isQuestion && !actsOf(earlier.text).has('admits') && !/\d/.test(texts[earlier.message + 1] ?? '');
}

export function repeatedAnswer(run: Run): Sighting[] {
  const found: Sighting[] = [];
  run.answers.forEach((answer, index) => {
    const earlier = run.answers[index - 1];
    if (!earlier || !isSame(earlier, answer) || hasReason(run, earlier, answer)) return;
    const isThirdTime = found.at(-1)?.message === earlier.message;
    found.push({ message: answer.message, isPlain: isThirdTime || !asksOnceMore(run, earlier) });
  });
  return found;
}
