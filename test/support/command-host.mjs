// Runs the built command many times in one process, so that its modules load once. See commands.ts.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';

const [main, endOfOutput] = process.argv.slice(2);
const environment = { ...process.env };
let commands = 0;

async function run({ args, cwd, input = '' }) {
  process.chdir(cwd);
  process.argv = [process.execPath, main, ...args];
  const stdin = Readable.from([Buffer.from(input)], { objectMode: false });
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });

  // A command is over when its own process would end: once nothing keeps the event loop alive.
  process.channel.unref();
  const idle = once(process, 'beforeExit');
  let hasFinished = false;
  import(`${pathToFileURL(main)}?${++commands}`).then(() => {
    hasFinished = true;
  });
  await idle;
  // Node.js gives this status for a top-level await that never settles.
  if (!hasFinished) process.exit(13);
  process.channel.ref();

  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  process.stdout.removeAllListeners('error');
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment);
  process.stdout.write(endOfOutput);
  process.stderr.write(endOfOutput);
  process.send(status);
}

process.on('message', run);
// The test process has gone.
process.on('disconnect', () => process.exit());
