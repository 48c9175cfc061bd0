import { plain, withoutInvisible } from './plain.ts';
import { splitReasoning } from './reasoning.ts';
import { rendered, withoutComments } from './rendered.ts';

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
