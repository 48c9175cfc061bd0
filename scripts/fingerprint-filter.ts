// Records what the privacy filter is made of, so that any change to it changes the filter version.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { packagePath } from '../lib/domain/package.ts';
import { FINGERPRINT_FILE } from '../lib/privacy/filter.ts';

const fingerprint = createHash('sha256');
for (const file of globSync(['lib/privacy/**/*.ts', 'data/lexicon.bin'], { cwd: packagePath() }).sort()) {
  fingerprint.update(readFileSync(packagePath(file)));
}
writeFileSync(FINGERPRINT_FILE, `${fingerprint.digest('hex')}\n`);
