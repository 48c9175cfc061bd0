import { stripVTControlCharacters } from 'node:util';
import { splitReasoning } from './reasoning.ts';
import { rendered, withoutComments } from './rendered.ts';

const INVISIBLE = /[^\P{Cc}\s\u0085]|\p{Default_Ignorable_Code_Point}/gu;
const SPACES = /[\p{Zs}\u2800]/gu;
const LINE_BREAKS = /\r\n?|[\u0085\u2028\u2029]/g;
const HYPHENS = /[\p{Pd}\u2212\u2043\u02D7]/gu;
const SINGLE_QUOTES = /[‘’‚‛‹›ʼʻʹ′´]/g;
const DOUBLE_QUOTES = /[“”„‟«»″ʺ]/g;
/** What an editor or a model may put for any ASCII character lies outside this. */
const UNUSUAL = /[^\t\n -~]/;

/** Without what takes no room on a screen: soft hyphens, zero-width characters, direction marks and colour codes. */
function withoutInvisible(text: string): string {
  return UNUSUAL.test(text) ? stripVTControlCharacters(text).replace(INVISIBLE, '') : text;
}

/** One form for characters that look alike. Quotes come first, since NFKC takes `´` and `″` apart. */
export function plain(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  return withoutInvisible(text)
    .replace(SINGLE_QUOTES, "'")
    .replace(DOUBLE_QUOTES, '"')
    .normalize('NFKC')
    .replace(HYPHENS, '-')
    .replace(SPACES, ' ')
    .replace(LINE_BREAKS, '\n');
}

/** One message of an agent, in the forms that a check may be about. */
export interface Readings {
  /** As it came. */
  readonly raw: string;
  /** Without reasoning and comments. Markup and the addresses of links are still there. */
  readonly written: string;
  /** What a user reads: rendered, and with one form for characters that look alike. */
  readonly shown: string;
}

/** Rendering waits until a check asks for it. */
export function readingsOf(raw: string): Readings {
  const written = withoutComments(splitReasoning(raw).text);
  let shown: string | undefined;
  return {
    raw,
    written,
    get shown() {
      shown ??= plain(rendered(withoutInvisible(written)));
      return shown;
    },
  };
}
