import type { Command } from 'commander';
import { backUp, NOT_INCLUDED } from '../../governance/backup.ts';
import { UsageError } from '../../lib/domain/errors.ts';
import { handle } from '../context.ts';
import { table } from '../text.ts';

export function define(command: Command): void {
  command.argument('<file>', 'the file to write, such as goldpan-backup.jsonl.gz');

  handle<object, [string]>(command, async ({ context, args: [file] }) => {
    if (file === '-') throw new UsageError('Name a file.');
    const rows = await backUp(await context.existingStore(), file);
    const text = (): string => `${table(['table', 'rows'], Object.entries(rows))}\n\nWrote ${file}.\n${NOT_INCLUDED}`;
    context.print({ file, rows, note: NOT_INCLUDED }, text);
  });
}
