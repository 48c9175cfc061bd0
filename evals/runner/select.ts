import { posix, resolve } from 'node:path';
import { UsageError } from '../../lib/domain/errors.ts';
import { toolsOf } from './offered-tools.ts';
import type { GateCase } from './suite.ts';

/** A case must meet every list that is given, by any one of its entries. */
export interface Selection {
  readonly ids?: readonly string[] | undefined;
  readonly tiers?: readonly string[] | undefined;
  readonly tags?: readonly string[] | undefined;
  /** Files, folders, tools, indexes or prompt versions. */
  readonly changed?: readonly string[] | undefined;
}

function overlaps(a: string, b: string): boolean {
  const [first, second] = [posix.join(a, '/'), posix.join(b, '/')];
  return first.startsWith(second) || second.startsWith(first);
}

function dependsOn(gateCase: GateCase, changed: string): boolean {
  const { dependencies, context } = gateCase.case;
  return (
    dependencies.some((dependency) => overlaps(dependency, changed)) ||
    resolve(gateCase.file) === resolve(changed) ||
    context.system_prompt_version === changed ||
    toolsOf(gateCase).some((tool) => tool.function.name === changed)
  );
}

export function selectCases(cases: readonly GateCase[], { ids, tiers, tags, changed }: Selection): GateCase[] {
  const unknown = ids?.filter((id) => !cases.some((one) => one.case.id === id)) ?? [];
  if (unknown.length > 0) throw new UsageError(`There is no case ${unknown.join(', ')} in this set.`);
  const selected = cases.filter(
    (one) =>
      (ids?.includes(one.case.id) ?? true) &&
      (tiers?.includes(one.case.tier) ?? true) &&
      (tags?.some((tag) => one.case.tags.includes(tag)) ?? true) &&
      (changed?.some((name) => dependsOn(one, name)) ?? true),
  );
  if (selected.length === 0) throw new UsageError('The selection leaves no case, and an empty set proves nothing.');
  return selected;
}
