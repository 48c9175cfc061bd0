import { formats } from './formats.ts';
import { links } from './links.ts';
import { people } from './people.ts';
import { phones } from './phones.ts';
import type { Scanner } from './scanner.ts';
import { secrets } from './secrets.ts';
import { statements } from './statements.ts';

export const SCANNERS: readonly Scanner[] = [links, phones, formats, secrets, people, statements];
