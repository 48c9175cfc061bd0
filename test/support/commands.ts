// Two ways to run the built command: in a process of its own, or in one that has run other commands before.
import { fork, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { packagePath } from '../../lib/domain/package.ts';

export const MAIN = packagePath('dist/cli/main.js');

const HOST = packagePath('test/support/command-host.mjs');
const END_OF_OUTPUT = randomUUID();
const MAX_IDLE_HOSTS = 3;

function resultOf(status, out, err) {
  const stdout = Buffer.concat(out).toString();
  return {
    status,
    stdout,
    stderr: Buffer.concat(err).toString(),
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** `input: null` leaves standard input open. */
export function startCommand(args, { cwd, env, input }) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env });
  const [out, err] = [[], []];
  child.stdout.on('data', (chunk) => out.push(chunk));
  child.stderr.on('data', (chunk) => err.push(chunk));
  child.stdin.on('error', () => {});
  if (input !== null) child.stdin.end(input);
  return { child, done: once(child, 'close').then(([status]) => resultOf(status, out, err)) };
}

/** What one command writes to a host's stream: all up to the host's marker, or up to the end if the host dies. */
function outputOf(stream) {
  const chunks = [];
  let tail = '';
  return new Promise((resolve) => {
    function finish(output) {
      stream.off('data', add).off('close', end);
      resolve(output);
    }
    function add(chunk) {
      chunks.push(chunk);
      tail = (tail + chunk.toString('latin1')).slice(-END_OF_OUTPUT.length);
      if (tail === END_OF_OUTPUT) finish([Buffer.concat(chunks).subarray(0, -tail.length)]);
    }
    const end = () => finish(chunks);
    stream.on('data', add).on('close', end);
  });
}

const idleHosts = [];

function takeHost(key, env) {
  const at = idleHosts.findLastIndex((host) => host.key === key && host.child.connected);
  if (at >= 0) return idleHosts.splice(at, 1)[0];
  const stdio = ['ignore', 'pipe', 'pipe', 'ipc'];
  return { key, child: fork(HOST, [MAIN, END_OF_OUTPUT], { env, stdio, execArgv: [], serialization: 'advanced' }) };
}

/**
 * Runs a command to its end in a reused process, which saves about half a second. The arguments, working directory,
 * output and status are as in a process of its own. Standard input is a stream, and not a real pipe.
 */
export async function runCommand(args, { cwd, env: given, input }) {
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => !name.startsWith('VITEST_')));
  // Node.js and some modules read the environment only once, so each environment has its own hosts.
  const host = takeHost(JSON.stringify(Object.entries(env).sort()), env);
  const { child } = host;
  const ended = new AbortController();
  const event = (name) => once(child, name, { signal: ended.signal });
  child.send({ args, cwd, input });
  const [[status], out, err] = await Promise.all([
    Promise.race([event('message'), event('exit')]).finally(() => ended.abort()),
    outputOf(child.stdout),
    outputOf(child.stderr),
  ]);
  if (child.connected && idleHosts.push(host) > MAX_IDLE_HOSTS) idleHosts.shift().child.kill('SIGKILL');
  return resultOf(status, out, err);
}
