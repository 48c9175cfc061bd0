import type { Command } from 'commander';
import { chooseFormat, EXPORT_FORMATS, type Row } from '../../lib/formats/export/formats.ts';
import { writeOutput } from '../../lib/formats/export/write.ts';
import { recordCopies } from '../../lib/store/curation/versions.ts';
import { CANDIDATE_COLUMNS, candidatePages } from '../../lib/store/traces/traces.ts';
import { handle } from '../context.ts';
import { collect, collectStrata, outputFile } from '../options.ts';
import { count } from '../text.ts';

interface Options {
  readonly out?: string;
  readonly format?: string;
  readonly stratum?: string[];
  readonly agent?: string[];
  readonly clean?: boolean;
}

export function define(command: Command): void {
  command
    .option('-o, --out <file>', 'the file to write (default: standard output)')
    .option('--format <name>', `${EXPORT_FORMATS.map(({ name }) => name).join(', ')} (default: by the file's ending)`)
    .option('--stratum <name>', 'only this stratum; repeatable', collectStrata)
    .option('--agent <name>', 'only this agent; repeatable', collect)
    .option('--clean', 'leave out duplicates and contaminated candidates');

  handle<Options>(command, async ({ context, options }) => {
    const format = chooseFormat(EXPORT_FORMATS, options.format, options.out);
    const file = outputFile(context, options.out, format.name);
    const { database } = await context.existingStore();
    const selection = { strata: options.stratum, agents: options.agent, clean: options.clean };
    let exported = 0;
    async function* counted(): AsyncGenerator<Row[]> {
      for await (const page of candidatePages(database, selection)) {
        exported += page.length;
        if (file)
          await recordCopies(
            database,
            page.map((row) => ({ kind: 'export', path: file, trace_key: String(row.trace_key) })),
          );
        yield page;
      }
    }
    await writeOutput(file, format.encode(CANDIDATE_COLUMNS, counted()));
    if (!file) return;
    context.print({ exported, file, format: format.name }, () => `Wrote ${count(exported, 'candidate')} to ${file}.`);
  });
}
