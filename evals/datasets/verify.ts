import { caseHash, contentHash } from '../../lib/domain/case.ts';
import type { FrozenVersion } from '../../lib/domain/dataset.ts';
import type { CaseFolder } from '../cases/files.ts';
import { type Sides, sidesOf } from './changelog.ts';
import { diffFolder } from './diff.ts';
import { type Manifest, sidesOfManifest } from './manifest.ts';

function sumFaults(hash: string, sides: Sides): string[] {
  const isWhole = contentHash([...sides].map(([id, side]) => ({ id, hash: side.hash }))) === hash;
  return isWhole ? [] : ["the cases' hashes do not add up to the version's"];
}

/** `wholeFolder` is false for a dataset that took only some of the folder's cases. */
function folderFaults(sides: Sides, folder: CaseFolder, wholeFolder: boolean, erased = new Set<string>()): string[] {
  const { added, changed, retired } = diffFolder(sides, folder);
  return [
    ...(wholeFolder ? added : []).map((id) => `${id} was added since`),
    ...changed.map(({ id }) => `${id} has changed since`),
    ...retired.filter(({ id }) => !erased.has(id)).map(({ id, reason }) => `${id} has left since (${reason})`),
    ...folder.cases.filter((file) => erased.has(file.case.id)).map(({ file }) => `${file} was erased; delete it`),
  ];
}

/** Faults in words. An erased case is none: its hash still stands in the version's. */
export function verifyVersion(version: FrozenVersion, folder?: CaseFolder, wholeFolder = true): string[] {
  const sides = sidesOf(version);
  const erased = new Set(version.erased.map(({ id }) => id));
  const faults = [...sides].flatMap(([id, side]) => {
    if (!side.case) return erased.has(id) ? [] : [`${id} is missing from the store`];
    return caseHash(side.case) === side.hash ? [] : [`${id} does not have the hash that it was frozen with`];
  });
  const goneForGood = new Set(version.erased.filter(({ flagged }) => !flagged).map(({ id }) => id));
  return [
    ...faults,
    ...sumFaults(version.hash, sides),
    ...(folder ? folderFaults(sides, folder, wholeFolder, goneForGood) : []),
  ];
}

/** Needs no store. */
export function verifyManifest(manifest: Manifest, folder: CaseFolder): string[] {
  const sides = sidesOfManifest(manifest);
  return [...sumFaults(manifest.hash, sides), ...folderFaults(sides, folder, manifest.whole_folder)];
}
