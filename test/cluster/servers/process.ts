import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A server in a process of its own. It keeps its port and its data through a restart. */
export interface Server {
  readonly address: string;
  readonly log: string;
  pid(): number | undefined;
  start(): Promise<void>;
  kill(): Promise<void>;
}

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

/** Starts a process that ends with this one, and appends its output to `log`. */
export function launch(command: readonly string[], log: string, options: SpawnOptions = {}): ChildProcess {
  const output = openSync(log, 'a');
  const child = spawn(command[0] as string, command.slice(1), { ...options, stdio: ['ignore', output, output] });
  closeSync(output);
  running.add(child);
  child.on('exit', () => running.delete(child));
  return child;
}

/** Gives the exit status, or null after a signal that the process did not handle. */
export async function end(child: ChildProcess | undefined, signal: NodeJS.Signals): Promise<number | null> {
  if (child && running.has(child)) await Promise.all([once(child, 'exit'), child.kill(signal)]);
  return child?.exitCode ?? null;
}

/** A server binds its port long after it was found free, and lets go of it while it is down. */
const handedOut = new Set<number>();

/** Below the range that the system hands to clients, so that no connection takes the port during a restart. */
export async function freePort(): Promise<number> {
  // Test files run side by side, so each worker has a range of its own.
  const port = 15_000 + 3000 * (Number(process.env.VITEST_POOL_ID ?? 0) % 5) + randomInt(3000);
  if (handedOut.has(port)) return freePort();
  handedOut.add(port);
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch {
    return freePort();
  }
  await once(probe.close(), 'close');
  return port;
}

export async function startServer(
  { address, command, log }: { address: string; command: readonly string[]; log: string },
  isUp: () => Promise<boolean>,
): Promise<Server> {
  let child: ChildProcess | undefined;
  const server: Server = {
    address,
    log,
    pid: () => (child && running.has(child) ? child.pid : undefined),
    async start() {
      child = launch(command, log);
      while (!(await isUp().catch(() => false))) {
        if (!server.pid())
          throw new Error(`The server for ${address} ended:\n${readFileSync(log, 'utf8').slice(-3000)}`);
        await sleep(200);
      }
    },
    async kill() {
      await end(child, 'SIGKILL');
    },
  };
  await server.start();
  return server;
}
