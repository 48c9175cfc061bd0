// Records what the privacy filter is made of, so that a change to what it does changes the filter version.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { packagePath } from '../lib/domain/package.ts';
import { FINGERPRINT_FILE } from '../lib/privacy/filter.ts';

/** Hashes the filter as compiled, with all that it imports, so that comments, formatting and types do not count. */
export function fingerprintFilter(root: string): string {
  const { outputFiles } = buildSync({
    absWorkingDir: root,
    entryPoints: globSync('lib/privacy/filter*.ts', { cwd: root }).sort(),
    outdir: 'unwritten',
    write: false,
    bundle: true,
    packages: 'external',
    format: 'esm',
    legalComments: 'none',
    minifyWhitespace: true,
    minifySyntax: true,
  });
  const fingerprint = createHash('sha256');
  for (const { contents } of outputFiles) fingerprint.update(contents);
  return fingerprint.update(readFileSync(join(root, 'data/lexicon.bin'))).digest('hex');
}

if (process.argv[1] === import.meta.filename) writeFileSync(FINGERPRINT_FILE, `${fingerprintFilter(packagePath())}\n`);
