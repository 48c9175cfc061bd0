// A manifest is committed beside the case files, so that CI knows their version without a store.

import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { type DatasetVersion, gates, JOBS } from '../../lib/domain/dataset.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { tryJson } from '../../lib/domain/json.ts';
import { writeOutput } from '../../lib/formats/export/write.ts';
import { readTextFile } from '../../lib/formats/files/sources.ts';
import type { Sides } from './changelog.ts';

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

export type Manifest = z.output<typeof manifestSchema>;

export function sidesOfManifest({ cases }: Manifest): Sides {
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
