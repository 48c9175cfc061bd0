import { CommanderError } from 'commander';
import { codeOf, messageOf, OutageError, UsageError } from '../lib/domain/errors.ts';

export const EXIT = { fine: 0, checkFailed: 1, refused: 2, outage: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** A path that the user gave cannot be used. */
const PATH_FAULTS = new Set(['EACCES', 'EISDIR', 'ENOENT', 'ENOTDIR', 'EEXIST', 'EPERM', 'EROFS']);

/** Says why a command could not finish, and gives its exit status. */
export function reportFailure(error: unknown, json: boolean): ExitStatus {
  const code = codeOf(error) ?? '';
  if (code === 'EPIPE' || (error instanceof CommanderError && error.exitCode === 0)) return EXIT.fine;
  if (json) console.log(JSON.stringify({ error: messageOf(error) }));
  // Commander has already printed its message.
  if (error instanceof CommanderError) return EXIT.refused;
  const refused = error instanceof UsageError || PATH_FAULTS.has(code);
  const isBug = !refused && !(error instanceof OutageError) && !/^E[A-Z]+$/.test(code);
  console.error(`goldpan: ${isBug && error instanceof Error ? error.stack : messageOf(error)}`);
  return refused ? EXIT.refused : EXIT.outage;
}
