import { type Command, Option } from 'commander';
import * as patterns from '../../insights/patterns/index.ts';
import type { Pattern } from '../../insights/patterns/types.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Context, handle } from '../context.ts';
import { positive } from '../options.ts';
import { describeDetail, describeList, describePattern } from '../pattern-report.ts';

const SHOWN = 20;

/** No `serve` may have run since the last ingest, so each command first groups what is new. */
async function currentStore(context: Context): Promise<[Store, Config]> {
  const store = await context.existingStore();
  const config = await context.configFor(store);
  await patterns.updatePatterns(store, config);
  return [store, config];
}

function defineEdit<Arguments extends unknown[]>(
  command: Command,
  edit: (store: Store, config: Config, ...args: Arguments) => Promise<Pattern>,
): void {
  handle<object, Arguments>(command, async ({ context, args }) => {
    const pattern = await edit(...(await currentStore(context)), ...args);
    context.print(pattern, () => describePattern(pattern));
  });
}

export function define(command: Command): void {
  const list = command
    .command('list', { isDefault: true })
    .description('rank the patterns by their traces in production (the default)')
    .addOption(
      new Option('--state <state>', 'in place of the open and returned ones').choices([
        'open',
        'muted',
        'resolved',
        'all',
      ]),
    )
    .option('--limit <n>', `how many to list; ${SHOWN} by default, and all with --json`, positive);
  handle<patterns.ListOptions>(list, async ({ context, options: { state, limit } }) => {
    const [store] = await currentStore(context);
    const found = await patterns.listPatterns(store, { state, limit: limit ?? (context.json ? undefined : SHOWN) });
    context.print(found, () => describeList(found));
  });

  const show = command
    .command('show <id>')
    .description('show a pattern, with examples')
    .option('--examples <n>', `how many, up to ${patterns.MOST_EXAMPLES}`, positive, 5);
  handle<{ examples: number }, [string]>(show, async ({ context, options, args: [id] }) => {
    const [store] = await currentStore(context);
    const detail = await patterns.patternDetail(store, id, options);
    context.print(detail, () => describeDetail(detail));
  });

  const sub = (usage: string, description: string): Command => command.command(usage).description(description);
  defineEdit(sub('rename <id> <title>', 'give it a title; "" takes yours away'), patterns.renamePattern);
  defineEdit(
    sub('mode <id> <failure-mode>', 'give it a failure mode; "" takes it away'),
    patterns.setPatternFailureMode,
  );
  defineEdit(
    sub('merge <id> <others...>', 'merge the others into the first'),
    (store, _config, id: string, others: string[]) => patterns.mergePatterns(store, others, id),
  );
  for (const [name, description, edit] of [
    ['unmerge', 'take a merged pattern out again', patterns.unmergePattern],
    ['mute', 'hide it, and raise no alert for it', patterns.mutePattern],
    ['resolve', 'hide it until it happens again', patterns.resolvePattern],
    ['reopen', 'undo a mute or a resolution', patterns.reopenPattern],
  ] as const) {
    defineEdit(sub(`${name} <id>`, description), (store, _config, id: string) => edit(store, id));
  }
}
