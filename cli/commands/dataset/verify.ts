import type { Command } from 'commander';
import { loadCases } from '../../../evals/cases/files.ts';
import { readManifests } from '../../../evals/datasets/manifest.ts';
import { verifyManifest, verifyVersion } from '../../../evals/datasets/verify.ts';
import { loadVersion, nameOf } from '../../../evals/datasets/versions.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import type { Store } from '../../../lib/store/open.ts';
import { handle } from '../../context.ts';
import { type FolderOption, folderOf, storeIfAny, withFolder } from '../../curation.ts';
import { EXIT } from '../../failure.ts';

interface Verified {
  readonly version: string;
  readonly amended?: boolean;
  readonly faults: readonly string[];
}

async function inStore({ database }: Store, reference: string, path: string | undefined): Promise<Verified[]> {
  const version = await loadVersion(database, reference);
  const folder = path === undefined ? undefined : await loadCases(path);
  const manifest = (path === undefined ? [] : await readManifests(path)).find((one) => one.dataset === version.dataset);
  const faults = verifyVersion(version, folder, manifest?.whole_folder);
  return [{ version: nameOf(version), amended: version.erased.length > 0, faults }];
}

async function inFolder(path: string, reference: string | undefined): Promise<Verified[]> {
  const folder = await loadCases(path);
  const manifests = (await readManifests(path)).filter((one) =>
    [undefined, one.dataset, nameOf(one)].includes(reference),
  );
  if (manifests.length === 0) throw new UsageError(`${path} has no manifest of ${reference ?? 'any version'}.`);
  return manifests.map((manifest) => ({ version: nameOf(manifest), faults: verifyManifest(manifest, folder) }));
}

function describe({ version, amended, faults }: Verified): string {
  if (faults.length > 0) return [`${version} does not verify:`, ...faults].join('\n  ');
  return `${version} verifies${amended ? ', amended by erasure' : ''}.`;
}

export function defineVerify(command: Command): void {
  withFolder(command).argument(
    '[version]',
    "NAME@VERSION in the store (default: the folder's manifests, with no store)",
  );

  handle<FolderOption, [string?]>(command, async ({ context, options, args: [reference] }) => {
    const store = reference === undefined ? undefined : await storeIfAny(context);
    const versions =
      store && reference
        ? await inStore(store, reference, options.cases)
        : await inFolder(await folderOf(context, options), reference);
    const verified = versions.every(({ faults }) => faults.length === 0);
    context.print({ verified, versions }, () => versions.map(describe).join('\n'));
    return verified ? EXIT.fine : EXIT.checkFailed;
  });
}
