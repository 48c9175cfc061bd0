// Runs the team's shell commands. What a command is given goes in on standard input, never on its command line.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { codeOf } from '../../lib/domain/errors.ts';
import { tryJson } from '../../lib/domain/json.ts';
import { MAX_RECORD_BYTES, MEGABYTE } from '../../lib/domain/limits.ts';
import { exactJson } from '../../lib/domain/long-integers.ts';
import { CallError } from '../../lib/http/post.ts';
import type { Finding } from '../assertions/kind.ts';
import { returnedFinding } from '../assertions/kinds/custom.ts';

export interface Ended {
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly signal: string | null;
  readonly output: string;
  readonly errors: string;
}

export interface Commands {
  /** Throws `CallError` if the command cannot start, takes too long or prints too much. */
  run(command: string, input: unknown): Promise<Ended>;
  /** Ends the commands that are still running. */
  close(): void;
}

/** The shell's statuses for a program that is missing or cannot be run. */
const NOT_STARTED = [126, 127];

export function failureOf({ status, signal, errors }: Ended): CallError {
  const started = !NOT_STARTED.includes(status ?? 0);
  const details = { said: errors, retryable: started, rejected: started };
  return new CallError(`the command ended with ${signal ?? `status ${status}`}`, details);
}

/** The shell leads a group of its own, so that whatever it started goes with it. */
function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}

function gather(stream: Readable, overflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) overflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

export function createCommands(timeoutSeconds: number): Commands {
  const running = new Set<ChildProcess>();

  function run(command: string, input: unknown): Promise<Ended> {
    return new Promise((resolve, reject) => {
      const child = spawn(command, { shell: true, detached: true });
      running.add(child);
      const abandon = (why: string): void => {
        killGroup(child);
        reject(new CallError(`the command ${why}`));
      };
      const timer = setTimeout(() => abandon(`timed out after ${timeoutSeconds} s`), timeoutSeconds * 1000);
      const overflow = (): void => abandon(`printed more than ${MAX_RECORD_BYTES / MEGABYTE} MB`);
      const [output, errors] = [gather(child.stdout, overflow), gather(child.stderr, overflow)];
      child.on('error', (error) => abandon(`could not start (${codeOf(error)})`));
      child.on('exit', () => killGroup(child));
      child.on('close', (status, signal) => {
        clearTimeout(timer);
        running.delete(child);
        resolve({ status, signal, output: output(), errors: errors() });
      });
      // A command may exit without reading its input; its status says how that went.
      child.stdin.on('error', () => {});
      child.stdin.end(`${exactJson(input)}\n`);
    });
  }

  return { run, close: () => running.forEach(killGroup) };
}

/**
 * The verdict of an assertion's command. One that crashed often exits with 1 too, and is told from a failure by
 * printing only to standard error.
 */
export function findingOf(ended: Ended): Finding {
  const { status, output, errors } = ended;
  const printed = returnedFinding.safeParse(tryJson(output.trim().split('\n').at(-1) ?? '') ?? tryJson(output));
  const isCrash = status !== 0 && (status !== 1 || (output.trim() === '' && errors.trim() !== ''));
  if (isCrash) throw failureOf(ended);
  if (printed.success) return { ...printed.data, passed: printed.data.passed && status === 0 };
  if (/^\s*(?:\{|False\b)/.test(output) && status === 0) {
    throw new CallError('the command must print true, false or {"passed": ...} as JSON', { said: output });
  }
  return { passed: status === 0, detail: output.trim() };
}
