import type { Command } from 'commander';
import { renderCase } from '../../../evals/cases/render.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { caseHistory, currentCases } from '../../../lib/store/curation/cases.ts';
import { handle } from '../../context.ts';
import { positive } from '../../options.ts';
import { table } from '../../text.ts';

export function defineList(command: Command): void {
  handle(command, async ({ context }) => {
    const stored = await currentCases((await context.existingStore()).database);
    const cases = stored.map(({ case: { id, failure_mode = '', severity = '', tier, origin }, revision, status }) => ({
      id,
      revision,
      status,
      failure_mode,
      severity,
      tier,
      source: origin.source ?? '',
    }));
    context.print({ cases }, () =>
      cases[0]
        ? table(Object.keys(cases[0]), cases.map(Object.values))
        : 'The store has no case yet. `goldpan case new` cuts one, and `goldpan case push` saves a folder of them.',
    );
  });
}

export function defineShow(command: Command): void {
  command.argument('<id>', "the case's id").option('--revision <number>', 'an earlier revision', positive);

  handle<{ revision?: number }, [string]>(command, async ({ context, options, args: [id] }) => {
    const history = await caseHistory((await context.existingStore()).database, id);
    const wanted = history.findLast(({ revision }) => revision === (options.revision ?? revision));
    if (!wanted) throw new UsageError(`The store has no ${history.length > 0 ? 'such revision of' : 'case'} ${id}.`);
    const revisions = history.map(({ revision, status, saved_at, saved_by }) => ({
      revision,
      status,
      saved_at,
      saved_by,
    }));
    context.print({ case: wanted.case, revision: wanted.revision, revisions }, () =>
      (wanted.file_text || renderCase(wanted.case)).trimEnd(),
    );
  });
}
