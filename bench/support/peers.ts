// Each peer is installed on first use, in a folder of its own in Goldpan's cache.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../lib/inference/model.ts';
import { execute } from './commands.ts';

/** Gives the folder, which `install` makes. An installation that was cut short starts again. */
export async function installed(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(cacheFolder(), 'bench', name);
  const complete = join(folder, 'complete');
  if (existsSync(complete)) return folder;
  console.error(`Installing ${name} in ${folder}. This can take a few minutes.`);
  rmSync(folder, { recursive: true, force: true });
  await install(folder);
  writeFileSync(complete, '');
  return folder;
}

export async function fromCondaForge(prefix: string, packages: readonly string[]): Promise<void> {
  await execute(['micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, '-c', 'conda-forge', ...packages]);
}

/** Gives the Python of an environment that has the requirements: a virtual one, unless it needs conda packages too. */
export async function pythonWith(
  requirements: readonly [peer: string, ...string[]],
  conda: readonly string[] = [],
): Promise<string> {
  const pythonIn = (folder: string): string => join(folder, 'bin/python');
  async function install(folder: string): Promise<void> {
    await (conda.length > 0 ? fromCondaForge(folder, conda) : execute(['python3', '-m', 'venv', folder]));
    await execute([pythonIn(folder), '-m', 'pip', 'install', '--quiet', ...requirements]);
  }
  return pythonIn(await installed(requirements[0], install));
}
