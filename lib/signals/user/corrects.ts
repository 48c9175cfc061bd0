import { has } from '../phrases/finder.ts';
import type { Run, Sighting } from '../run.ts';

export function userCorrects({ requests }: Run): Sighting[] {
  const found: Sighting[] = [];
  for (const { message, turn, phrases } of requests) {
    if (has(phrases, 'corrects')) found.push({ message, isPlain: true });
    // Troubleshooting goes through steps that do not help, so it matters only as the user's last word.
    else if (has(phrases, 'stillBroken') && turn > 1 && turn === requests.length) {
      found.push({ message, isPlain: !has(phrases, 'pleased') });
    }
  }
  return found;
}
