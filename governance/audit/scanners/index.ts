import { formats, links, phones, secrets } from './formats.ts';
import { people } from './people.ts';
import type { Scanner } from './scanner.ts';
import { statements } from './statements.ts';

export const SCANNERS: readonly Scanner[] = [links, phones, formats, secrets, people, statements];
