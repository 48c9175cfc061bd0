// Many models write their reasoning into the answer, between markers, and a product shows only the rest.
import { tryJson } from '../../domain/json.ts';

const TAGS = '(?:\\w+:)?(?:think|thinking|thought|thoughts|reasoning|reflection|scratchpad|inner_monologue)';

/** What opens a block, and what closes it. `NAME` is the name of the tag. */
const MARKERS: readonly (readonly [opens: string, closes: string])[] = [
  [`<${TAGS}(?:\\s[^<>]{0,200})?>`, '</NAME\\s*>'],
  ['<details\\s[^<>]{0,100}?type=["\']?reasoning[^<>]{0,200}>', '</details\\s*>'],
  ['\\[THINK\\]', '\\[/THINK\\]'],
  ['◁think▷', '◁/think▷'],
  ['<\\|begin_of_thought\\|>', '<\\|end_of_thought\\|>'],
  ['<\\|START_THINKING\\|>', '<\\|END_THINKING\\|>'],
  ['<\\|channel\\|>analysis<\\|message\\|>', '<\\|channel\\|>final<\\|message\\|>'],
];

/** In a fence or in backticks, markup is being spoken of. A fence that is not closed runs to the end. */
export const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]+`/.source;

const OPENS = MARKERS.map(([opens]) => opens).join('|');
/** `</details>` closes ordinary HTML too, so it means nothing without its opener. */
const CLOSES = MARKERS.map(([, closes]) => closes.replace('NAME', TAGS))
  .filter((closes) => !closes.includes('details'))
  .join('|');
const ANY = new RegExp(`${OPENS}|${CLOSES}`, 'i');
const NEXT = new RegExp(`${CODE}|["'](?:${OPENS}|${CLOSES})["']|(${OPENS})|(${CLOSES})`, 'gi');

export interface Answer {
  /** What is left for the user. */
  readonly text: string;
  /** There was reasoning, and not a word for the user. */
  readonly isOnlyReasoning: boolean;
}

function find(expression: RegExp, text: string, from: number): RegExpExecArray | null {
  expression.lastIndex = from;
  return expression.exec(text);
}

const OPENERS = MARKERS.map(([opens, closes]) => ({ opens: new RegExp(opens, 'i'), closes }));

function closerOf(opener: string): RegExp {
  const closes = OPENERS.find(({ opens }) => opens.test(opener))?.closes ?? CLOSES;
  return new RegExp(closes.replace('NAME', /[\w:]+/.exec(opener)?.[0] ?? ''), 'gi');
}

export function isJson(text: string): boolean {
  return /^\s*["[{]/.test(text) && tryJson(text) !== undefined;
}

export function splitReasoning(output: string): Answer {
  if (!ANY.test(output) || isJson(output)) return { text: output, isOnlyReasoning: false };
  let [kept, reasoning, at, isFirst] = ['', '', 0, true];
  for (let found = find(NEXT, output, 0); found; found = find(NEXT, output, NEXT.lastIndex)) {
    const [, opens, closes] = found;
    const before = output.slice(at, found.index);
    if (opens) {
      const end = find(closerOf(opens), output, NEXT.lastIndex);
      // A marker that is never closed and stands within a sentence is a word of that sentence.
      if (!end && before.slice(before.lastIndexOf('\n') + 1).trim() !== '') break;
      kept += before;
      reasoning += output.slice(NEXT.lastIndex, end?.index);
      at = end ? end.index + end[0].length : output.length;
    } else if (closes && isFirst && !/\S +$/.test(before.slice(-80))) {
      // A chat template may open the block in the prompt, so that the output only closes it. Such a marker starts a
      // line or touches the last word. One that follows a space is a stray word of the answer.
      [reasoning, at] = [before, NEXT.lastIndex];
    } else continue;
    isFirst = false;
    NEXT.lastIndex = at;
  }
  const text = (kept + output.slice(at)).trim();
  return { text, isOnlyReasoning: text === '' && reasoning.trim() !== '' };
}

/** Whether a phrase or a pattern is about the markers themselves. */
export function namesReasoning(text: string): boolean {
  return new RegExp(String.raw`[<[◁][\\/?|]*(?:${TAGS}\b|channel|\w+_of_thought)`, 'i').test(text);
}
