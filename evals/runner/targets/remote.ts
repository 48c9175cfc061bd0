import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { codeOf } from '../../../lib/domain/errors.ts';
import { isObject, tryJson } from '../../../lib/domain/json.ts';
import { MAX_RECORD_BYTES, MEGABYTE } from '../../../lib/domain/limits.ts';
import { exactJson } from '../../../lib/domain/long-integers.ts';
import { tryExactJson } from '../../../lib/formats/files/json.ts';
import { CallError, httpUrl, jsonPoster, shownUrl, withRetries } from '../../../lib/http/post.ts';
import { agentToken } from '../credentials.ts';
import { agentTarget } from './agent.ts';
import type { Limits, Target } from './target.ts';
import type { ToolServer } from './tool-server.ts';

interface Channel {
  readonly description: string;
  /** One JSON value out, and the text that came back. */
  exchange(body: object): Promise<string>;
  close?(): void;
}

/** An agent in another process. Its tool calls come back over HTTP, also those that its case does not foresee. */
function remoteTarget({ description, exchange, close }: Channel, limits: Limits): Target {
  let server: Promise<ToolServer> | undefined;
  const toolServer = (): Promise<ToolServer> =>
    (server ??= import('./tool-server.ts').then(({ startToolServer }) => startToolServer()));

  // The handshake holds no case data, so an agent that does not know the protocol has nothing to act on.
  async function greet(): Promise<unknown> {
    try {
      return tryJson(await exchange({ type: 'hello', protocol: 1 }));
    } catch (error) {
      if (error instanceof CallError && error.rejected) return undefined;
      throw error;
    }
  }

  async function isMocked(): Promise<boolean> {
    const reply = await withRetries(limits.retries, greet);
    return isObject(reply) && reply.uses_goldpan_mocks === true;
  }

  return agentTarget(
    {
      description,
      isMocked,
      prepare: toolServer,
      async send(request, callTool) {
        const ask = (tool_url: string): Promise<string> => exchange({ ...request, tool_url });
        const said = await (await toolServer()).during(callTool, ask);
        if (said.trim() === '') throw new CallError('the agent replied with nothing');
        const value = tryExactJson(said);
        return isObject(value) ? value : said.trim();
      },
      async close() {
        close?.();
        await (await server)?.close();
      },
    },
    limits,
  );
}

export function httpTarget(address: string, limits: Limits): Target {
  const url = httpUrl(address);
  const options = { apiKey: agentToken(), timeoutMs: limits.timeout_seconds * 1000 };
  return remoteTarget({ description: shownUrl(url), exchange: jsonPoster(url, options) }, limits);
}

/** The shell's statuses for a program that is missing or cannot be run. */
const NOT_STARTED = [126, 127];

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

/** One process a trial. The case goes in on standard input, and is never part of the command line. */
export function commandTarget(command: string, limits: Limits): Target {
  const running = new Set<ChildProcess>();

  function exchange(body: object): Promise<string> {
    return new Promise((resolve, reject) => {
      const child = spawn(command, { shell: true, detached: true });
      running.add(child);
      const abandon = (why: string): void => {
        killGroup(child);
        reject(new CallError(`the command ${why}`));
      };
      const seconds = limits.timeout_seconds;
      const timer = setTimeout(() => abandon(`timed out after ${seconds} s`), seconds * 1000);
      const overflow = (): void => abandon(`printed more than ${MAX_RECORD_BYTES / MEGABYTE} MB`);
      const [output, errors] = [gather(child.stdout, overflow), gather(child.stderr, overflow)];
      child.on('error', (error) => abandon(`could not start (${codeOf(error)})`));
      child.on('exit', () => killGroup(child));
      child.on('close', (status, signal) => {
        clearTimeout(timer);
        running.delete(child);
        if (status === 0) return resolve(output());
        const started = !NOT_STARTED.includes(status ?? 0);
        const details = { said: errors(), retryable: started, rejected: started };
        reject(new CallError(`the command ended with ${signal ?? `status ${status}`}`, details));
      });
      // A command may exit without reading its input; its status says how that went.
      child.stdin.on('error', () => {});
      child.stdin.end(`${exactJson(body)}\n`);
    });
  }

  return remoteTarget({ description: command, exchange, close: () => running.forEach(killGroup) }, limits);
}
