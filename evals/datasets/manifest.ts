// A manifest is committed beside the case files, so that CI knows their version without a store.

import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { caseHash, contentHash } from '../../lib/domain/case.ts';
import { type DatasetVersion, type FrozenVersion, gates, JOBS } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { tryJson } from '../../lib/domain/json.ts';
import { writeOutput } from '../../lib/formats/export/write.ts';
import { readTextFile } from '../../lib/formats/files/sources.ts';
import type { Database } from '../../lib/store/connection/database.ts';
import { type CaseFolder, loadCases } from '../cases/files.ts';
import { diffFolder, loadVersion, nameOf, type Snapshot, snapshotOf } from './versions.ts';

const ENDING = '.manifest.json';

const manifestSchema = z.object({
  dataset: z.string(),
  version: z.int().positive(),
  job: z.enum(JOBS),
  hash: z.string(),
  frozen_at: z.string(),
  paraphrases_checked: z.boolean(),
  /** False for a dataset that took only some of the folder's cases. */
  whole_folder: z.boolean(),
  changelog: z.object({
    added: z.array(z.string()),
    changed: z.array(z.object({ id: z.string(), fields: z.array(z.string()) })),
    retired: z.array(z.object({ id: z.string(), reason: z.string() })),
  }),
  /** Each case's hash, by id. */
  cases: z.record(z.string(), z.string()),
});

type Manifest = z.output<typeof manifestSchema>;

export function snapshotOfManifest({ cases }: Manifest): Snapshot {
  return new Map(Object.entries(cases).map(([id, hash]) => [id, { hash }]));
}

async function folderOf(path: string): Promise<string> {
  return (await stat(path)).isDirectory() ? path : dirname(path);
}

/** Gives the file's path. */
export async function writeManifest(casesPath: string, frozen: DatasetVersion, whole_folder: boolean): Promise<string> {
  const { dataset, version, job, hash, frozen_at, paraphrases_checked, members, changelog } = frozen;
  const cases = Object.fromEntries(members.map((member) => [member.id, member.hash]));
  const manifest = { dataset, version, job, hash, frozen_at, paraphrases_checked, whole_folder, changelog, cases };
  const file = join(await folderOf(casesPath), dataset + ENDING);
  await writeOutput(file, [`${JSON.stringify(manifest, null, 2)}\n`]);
  return file;
}

/** One for each dataset that was frozen from this folder. */
export async function readManifests(casesPath: string): Promise<Manifest[]> {
  const folder = await folderOf(casesPath);
  const files = (await glob(`*${ENDING}`, { cwd: folder })).sort().map((name) => join(folder, name));
  return Promise.all(
    files.map(async (file) => {
      const parsed = manifestSchema.safeParse(tryJson(await readTextFile(file)));
      if (parsed.success) return parsed.data;
      throw new UsageError(`${file} is not a manifest as \`goldpan dataset freeze\` writes it. Restore or delete it.`);
    }),
  );
}

/** The frozen version that has this content hash, if the folder's manifests name one. */
export async function findManifest(casesPath: string, hash: string): Promise<Manifest | undefined> {
  const matching = (await readManifests(casesPath)).filter((manifest) => manifest.hash === hash);
  // A rolling set that happens to hold the same cases must not switch the gate off.
  return matching.find(({ job }) => gates(job)) ?? matching[0];
}

function sumFaults(hash: string, snapshot: Snapshot): string[] {
  const isWhole = contentHash([...snapshot].map(([id, frozen]) => ({ id, hash: frozen.hash }))) === hash;
  return isWhole ? [] : ["the cases' hashes do not add up to the version's"];
}

/** `wholeFolder` is false for a dataset that took only some of the folder's cases. */
function folderFaults(
  snapshot: Snapshot,
  folder: CaseFolder,
  wholeFolder: boolean,
  erased = new Set<string>(),
): string[] {
  const { added, changed, retired } = diffFolder(snapshot, folder);
  return [
    ...(wholeFolder ? added : []).map((id) => `${id} was added since`),
    ...changed.map(({ id }) => `${id} has changed since`),
    ...retired.filter(({ id }) => !erased.has(id)).map(({ id, reason }) => `${id} has left since (${reason})`),
    ...folder.cases.filter((file) => erased.has(file.case.id)).map(({ file }) => `${file} was erased; delete it`),
  ];
}

/** Describes each fault. An erased case is no fault, since its hash is still part of the version's. */
export function verifyVersion(version: FrozenVersion, folder?: CaseFolder, wholeFolder = true): string[] {
  const snapshot = snapshotOf(version);
  const erased = new Set(version.erased.map(({ id }) => id));
  const faults = [...snapshot].flatMap(([id, frozen]) => {
    if (!frozen.case) return erased.has(id) ? [] : [`${id} is missing from the store`];
    return caseHash(frozen.case) === frozen.hash ? [] : [`${id} does not have the hash that it was frozen with`];
  });
  const goneForGood = new Set(version.erased.filter(({ flagged }) => !flagged).map(({ id }) => id));
  return [
    ...faults,
    ...sumFaults(version.hash, snapshot),
    ...(folder ? folderFaults(snapshot, folder, wholeFolder, goneForGood) : []),
  ];
}

/** Needs no store. */
export function verifyManifest(manifest: Manifest, folder: CaseFolder): string[] {
  const snapshot = snapshotOfManifest(manifest);
  return [...sumFaults(manifest.hash, snapshot), ...folderFaults(snapshot, folder, manifest.whole_folder)];
}

export interface Verified {
  readonly version: string;
  readonly amended?: boolean;
  readonly faults: readonly string[];
}

export async function verifyInStore(
  database: Database,
  reference: string,
  path: string | undefined,
): Promise<Verified[]> {
  const version = await loadVersion(database, reference);
  const folder = path === undefined ? undefined : await loadCases(path);
  const manifest = (path === undefined ? [] : await readManifests(path)).find((one) => one.dataset === version.dataset);
  const faults = verifyVersion(version, folder, manifest?.whole_folder);
  return [{ version: nameOf(version), amended: version.erased.length > 0, faults }];
}

export async function verifyInFolder(path: string, reference: string | undefined): Promise<Verified[]> {
  const folder = await loadCases(path);
  const manifests = (await readManifests(path)).filter((one) =>
    [undefined, one.dataset, nameOf(one)].includes(reference),
  );
  if (manifests.length === 0) throw new UsageError(`${path} has no manifest of ${reference ?? 'any version'}.`);
  return manifests.map((manifest) => ({ version: nameOf(manifest), faults: verifyManifest(manifest, folder) }));
}
