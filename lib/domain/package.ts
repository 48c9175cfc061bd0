import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const manifest = require.resolve('goldpan/package.json');

export const VERSION: string = (require(manifest) as { version: string }).version;

/** A file that ships with Goldpan, whether the caller runs from source or from `dist/`. */
export function packagePath(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}
