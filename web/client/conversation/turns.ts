import type { Message } from '../../../lib/domain/trace.ts';

/** At index N, user turn N and all that answers it. Index 0 has what came before the user spoke. */
export function splitTurns(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [[]];
  for (const message of messages) {
    if (message.role === 'user') turns.push([]);
    turns.at(-1)?.push(message);
  }
  return turns;
}
