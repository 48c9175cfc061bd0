import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';

const launcherFor = (folder) => [
  'unshare',
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  'mount -t tmpfs -o size=48m,mode=700 small "$0" && exec "$@"',
  folder,
];

/** Only Linux can give a process a disk of its own, and not every Linux allows it. */
export const CAN_MAKE_DISKS = spawnSync('env', [...launcherFor(tmpdir()), 'true']).status === 0;

/** A real disk of 48 MB at `folder`, for the one process that is started behind `launcher`. */
export function smallDisk(folder) {
  mkdirSync(folder, { recursive: true });
  const filler = (pid) => `/proc/${pid}/root${folder}/filler`;
  return {
    launcher: launcherFor(folder),
    fill(pid) {
      const file = openSync(filler(pid), 'a');
      try {
        while (true) writeSync(file, Buffer.alloc(65_536));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      } finally {
        closeSync(file);
      }
    },
    free: (pid) => rmSync(filler(pid)),
  };
}
