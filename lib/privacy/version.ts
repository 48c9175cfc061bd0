import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { canonicalJson } from '../domain/json.ts';
import { packagePath } from '../domain/package.ts';
import type { PrivacyConfig } from './config.ts';
import type { Detector } from './detectors/detector.ts';

/** A hash of the filter's source and lexicon, which `npm run generate` keeps current. */
export const FINGERPRINT_FILE = packagePath('data', 'filter-fingerprint.txt');

export function filterVersion(config: PrivacyConfig, detectors: readonly Detector[]): string {
  // The first path that fits a field holds, so the order of paths is part of the policy.
  const paths = [config.fields, config.within].map(Object.keys);
  const parts = [readFileSync(FINGERPRINT_FILE, 'utf8').trim(), detectors.map(({ name }) => name), config, paths];
  return hash('sha256', canonicalJson(parts)).slice(0, 12);
}
