import { type Command, Option } from 'commander';
import * as patterns from '../../insights/patterns/index.ts';
import type { Pattern, PatternDetail, PatternExample, PatternList } from '../../insights/patterns/types.ts';
import type { Config } from '../../lib/config/schema.ts';
import type { Store } from '../../lib/store/open.ts';
import { type Context, handle } from '../context.ts';
import { positive } from '../options.ts';
import { count, lines, paragraphs, percent, spaced, table } from '../text.ts';

const SHOWN = 20;
const LINE_LENGTH = 160;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').slice(0, LINE_LENGTH);
const titleOf = ({ title, title_by }: Pattern): string =>
  oneLine(title) + (title_by === 'model' ? " [a model's title]" : '');
const statusOf = ({ returned, state, trend }: Pattern): string =>
  returned ? 'returned' : state === 'open' ? trend : state;

function estimateOf({ estimated_traces, interval: { low, high } }: Pattern): string {
  const [estimate, from, to] = [estimated_traces, low, high].map((value) => value.toLocaleString('en-US'));
  return low === high ? `${estimate}` : `${estimate} (${from} to ${to})`;
}

function describeList({ patterns: shown, total }: PatternList): string {
  if (total === 0) return 'No pattern was found. Patterns are made of failing and suspect candidates.';
  const rows = shown.map((one) => [
    one.id,
    one.traces,
    estimateOf(one),
    statusOf(one),
    one.cases.length,
    titleOf(one) + (one.linked_to.length > 0 ? `  <- ${one.linked_to.join(', ')}` : ''),
  ]);
  return paragraphs(
    table(['id', 'traces', 'in production', 'trend', 'cases', 'pattern'], rows),
    lines(
      total > shown.length && `${count(total - shown.length, 'smaller pattern')} not shown. Raise --limit to see more.`,
      'See examples with `goldpan patterns show ID`.',
    ),
  );
}

function describePattern(one: Pattern): string {
  const { change, failure_mode, failure_mode_by } = one;
  return lines(
    `${one.id}  ${titleOf(one)}`,
    `${count(one.traces, 'trace')} kept, ${estimateOf(one)} in production, from ${one.first_seen.slice(0, 10)} to ${one.last_seen.slice(0, 10)}.`,
    `It is ${one.trend}${change ? `: ${percent(change.share_before)} of traffic before ${change.at.slice(0, 16).replace('T', ' ')} UTC, and ${percent(change.share_after)} since` : ''}.`,
    one.linked_to.length > 0 && `It comes with ${one.linked_to.join(', ')}.`,
    one.state !== 'open' && (one.returned ? 'It was resolved, and has returned.' : `It is ${one.state}.`),
    failure_mode && `Failure mode: ${spaced(failure_mode)}${failure_mode_by === 'model' ? ", in a model's view" : ''}.`,
    one.merged.length > 0 && `Merged into it: ${one.merged.join(', ')}.`,
    one.cases.length > 0 ? `Guarded by ${one.cases.join(', ')}.` : 'No case guards it.',
  );
}

function describeExample({ trace_id, timestamp, topic, holdout, opening, failing_message }: PatternExample): string {
  return lines(
    [trace_id, timestamp.slice(0, 10), topic, holdout && 'holdout'].filter(Boolean).join('  '),
    opening && `  user: ${oneLine(opening)}`,
    failing_message &&
      `  message ${failing_message.index + 1}, ${failing_message.role}: ${oneLine(failing_message.text)}`,
  );
}

const describeDetail = (detail: PatternDetail): string =>
  paragraphs(describePattern(detail), ...detail.examples.map(describeExample));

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
