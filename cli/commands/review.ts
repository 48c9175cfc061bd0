import type { Command } from 'commander';
import { reviewItem } from '../../evals/review/candidate.ts';
import { claimNext, release } from '../../evals/review/claims.ts';
import { createReviewContext, type ReviewContext } from '../../evals/review/context.ts';
import { DEFAULT_MARGIN, drawForReview } from '../../evals/review/draw.ts';
import { type LabelInput, labelCandidate, labelInput, undoLabel } from '../../evals/review/labels.ts';
import { type QueueQuery, reviewQueue } from '../../evals/review/queue.ts';
import { accountName } from '../../lib/domain/account.ts';
import { fraction } from '../../lib/domain/fields.ts';
import { VERDICTS, type Verdict } from '../../lib/domain/review.ts';
import { waitingInDraw } from '../../lib/store/review/draws.ts';
import { type Context, handle } from '../context.ts';
import { collect, parsedBy, positive } from '../options.ts';
import { drawText, itemText, labelText, queueText } from '../review-report.ts';

interface Who {
  readonly reviewer?: string;
}

const TRACE = 'a trace id or trace key';

async function reviewContextOf(
  context: Context,
  { reviewer }: Who = {},
): Promise<[review: ReviewContext, reviewer: string]> {
  const store = await context.existingStore();
  return [createReviewContext(store, await context.configFor(store)), reviewer ?? accountName()];
}

const withReviewer = (command: Command): Command =>
  command.option('--reviewer <name>', 'who reviews (default: your account)');

function withFilters(command: Command): Command {
  return command
    .option('--agent <name>', 'only this agent; repeatable', collect)
    .option('--stratum <name>', 'only this stratum; repeatable', collect)
    .option('--topic <name>', 'only this topic; repeatable', collect)
    .option('--tool <name>', 'only traces that call this tool; repeatable', collect)
    .option('--search <words>', 'only traces that hold each word, or "a phrase"')
    .option('--deep', 'search whole traces, however large the store')
    .option('--covered', 'include candidates that a case covers')
    .option('--draw', 'the candidates of the current random draw');
}

function defineQueue(command: Command): void {
  withFilters(command.description('list one candidate a cluster, the largest and worst first'))
    .option('--status <status>', 'open, labelled or all (default: open)')
    .option('--limit <n>', 'how many to list (default: 50)')
    .option('--offset <n>', 'how many to pass over');
  handle<QueueQuery>(command, async ({ context, options }) => {
    const [review] = await reviewContextOf(context);
    const queue = await reviewQueue(review, options);
    context.print(queue, () => queueText(queue, !!options.search));
  });
}

function defineNext(command: Command): void {
  withReviewer(withFilters(command.description('claim and print the first candidate that nobody else holds')));
  handle<QueueQuery & Who>(command, async ({ context, options }) => {
    const candidate = await claimNext(...(await reviewContextOf(context, options)), options);
    const none = `Nothing is free to review. See \`goldpan review ${options.draw ? 'draw' : 'queue'}\`.`;
    context.print({ candidate }, () => (candidate ? itemText(candidate) : none));
  });
}

function defineShow(command: Command): void {
  command.description('print a candidate and its label').argument('<trace>', TRACE);
  handle<object, [string]>(command, async ({ context, args: [id] }) => {
    const [review, reviewer] = await reviewContextOf(context);
    const candidate = await reviewItem(review, id, reviewer);
    context.print({ candidate }, () => itemText(candidate));
  });
}

function defineLabel(command: Command): void {
  withReviewer(command.description('record whether the agent failed'))
    .argument('<trace>', TRACE)
    .argument('<verdict>', VERDICTS.join(', '), parsedBy(labelInput.shape.verdict))
    .option('--reason <text>', 'why; a dismissal needs one')
    .option('--failure-mode <name>', 'such as wrong_tool_selection')
    .option('--revision <n>', 'replace the label that has this revision', positive);
  type Options = Who & Pick<LabelInput, 'reason' | 'revision'> & { readonly failureMode?: string };
  handle<Options, [string, Verdict]>(command, async ({ context, options, args: [id, verdict] }) => {
    const [review, reviewer] = await reviewContextOf(context, options);
    const state = await labelCandidate(review, id, reviewer, {
      ...options,
      verdict,
      failure_mode: options.failureMode,
    });
    context.print(state, () => labelText(state));
  });
}

function defineUndo(command: Command): void {
  withReviewer(command.description('take back your last label on a candidate')).argument('<trace>', TRACE);
  handle<Who, [string]>(command, async ({ context, options, args: [id] }) => {
    const [review, reviewer] = await reviewContextOf(context, options);
    const state = await undoLabel(review, id, reviewer);
    context.print(state, () => labelText(state));
  });
}

function defineRelease(command: Command): void {
  withReviewer(command.description('give up the cluster that you hold'));
  handle<Who>(command, async ({ context, options }) => {
    const released = await release(...(await reviewContextOf(context, options)));
    context.print({ released }, () => (released ? 'Released.' : 'You hold nothing.'));
  });
}

function defineDraw(command: Command): void {
  withReviewer(command.description('draw a random batch that estimates the production failure rate, or go on with it'))
    .option(
      '--margin <share>',
      `half the width of the wanted interval (default: ${DEFAULT_MARGIN})`,
      parsedBy(fraction),
    )
    .option('--agent <name>', 'only this agent; repeatable', collect)
    .option('--new', 'start another draw');
  handle<Who & { margin?: number; agent?: string[]; new?: boolean }>(command, async ({ context, options }) => {
    const [review, reviewer] = await reviewContextOf(context, options);
    const draw = await drawForReview(review, { ...options, reviewer, fresh: options.new });
    const trace_ids = await waitingInDraw(review.database, draw);
    context.print({ ...draw, trace_ids }, () => drawText(draw));
  });
}

export function define(command: Command): void {
  defineQueue(command.command('queue'));
  defineNext(command.command('next'));
  defineShow(command.command('show'));
  defineLabel(command.command('label'));
  defineUndo(command.command('undo'));
  defineRelease(command.command('release'));
  defineDraw(command.command('draw'));
}
