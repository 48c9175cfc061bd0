import type { Command } from 'commander';
import { DATASET_FORMATS, exportVersion } from '../../../evals/datasets/export/formats.ts';
import { loadVersion, nameOf } from '../../../evals/datasets/versions.ts';
import { chooseFormat } from '../../../lib/formats/export/formats.ts';
import { handle } from '../../context.ts';
import { outputFile } from '../../output-file.ts';
import { count } from '../../text.ts';

export function defineExport(command: Command): void {
  command
    .argument('<version>', 'NAME@VERSION, or NAME for the latest')
    .option('-o, --out <file>', 'the file to write (default: standard output)')
    .option('--format <name>', `${DATASET_FORMATS.map(({ name }) => name).join(', ')} (default: by the file's ending)`);

  handle<{ out?: string; format?: string }, [string]>(command, async ({ context, options, args: [reference] }) => {
    const format = chooseFormat(DATASET_FORMATS, options.format, options.out);
    const file = outputFile(context, options.out, format.name);
    const { database } = await context.existingStore();
    const version = await loadVersion(database, reference);
    await exportVersion(database, version, format, file);
    const caveat = format.caveat?.(version);
    if (caveat) console.error(`goldpan: ${caveat}`);
    if (!file) return;
    const exported = version.cases.length;
    context.print(
      { exported, file, format: format.name },
      () => `Wrote ${count(exported, 'case')} of ${nameOf(version)} to ${file}.`,
    );
  });
}
