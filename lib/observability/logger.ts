import { type Logger, pino } from 'pino';
import { UsageError } from '../domain/errors.ts';

export type { Logger };

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];
const MAX_UNWRITTEN_BYTES = 16_000_000;

/**
 * JSON lines on standard error, written synchronously so that a crash loses none.
 * Log counts, closed lists and keys. Never log a record, or the message of an error that a record caused.
 */
export function createLogger(service: string): Logger {
  const level = process.env.GOLDPAN_LOG_LEVEL?.trim().toLowerCase() || 'info';
  if (!LEVELS.includes(level)) throw new UsageError(`GOLDPAN_LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  const output = pino.destination({ fd: process.stderr.fd, sync: true, maxLength: MAX_UNWRITTEN_BYTES });
  // A log on a full disk must not stop the process, whose probes and metrics still tell of it.
  output.on('error', () => {});
  return pino(
    {
      level,
      base: { service, pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    output,
  );
}

/** JavaScript's built-in errors can quote the data that caused them, so only their name and stack are kept. */
export function loggable(error: unknown): { message: string; stack: string[] } {
  if (!(error instanceof Error)) return { message: 'Something other than an error was thrown.', stack: [] };
  const mayQuote = [TypeError, SyntaxError, RangeError].some((kind) => error instanceof kind);
  const frames = (error.stack ?? '').replace(error.message, '').split('\n').slice(1);
  return { message: mayQuote ? error.name : error.message, stack: frames.map((frame) => frame.trim()) };
}
