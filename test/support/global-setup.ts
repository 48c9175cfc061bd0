import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const IN_MEMORY = '/dev/shm';
const ROOM_NEEDED = 4e9;

/** A store syncs every write to disk, which takes a large part of the tests' time. `TMPDIR` overrides this choice. */
function scratchParent() {
  if (process.env.TMPDIR || !existsSync(IN_MEMORY)) return tmpdir();
  const { bavail, bsize } = statfsSync(IN_MEMORY);
  return bavail * bsize >= ROOM_NEEDED ? IN_MEMORY : tmpdir();
}

/** Builds the command, without the page, and gives the run a temporary folder that goes when it ends. */
export default function setup() {
  execFileSync('npm', ['run', '--silent', 'build:cli'], { stdio: 'inherit' });
  const scratch = mkdtempSync(join(scratchParent(), 'goldpan-'));
  process.env.TMPDIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
