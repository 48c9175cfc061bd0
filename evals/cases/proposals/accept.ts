// Moves proposed assertions into a case, with what a mended agent needs in order to meet them.
import type { Case, CaseAssertion, MockCall } from '../../../lib/domain/case.ts';
import { UsageError } from '../../../lib/domain/errors.ts';
import { canonicalJson, isObject, type JsonObject } from '../../../lib/domain/json.ts';
import { createMocks } from '../../runner/answers.ts';
import { targetOf } from '../arguments.ts';
import { changesSomething } from '../calls.ts';
import { STAND_IN } from '../mocks/recorded.ts';
import { checkOf } from './propose.ts';

/** A right agent may well ask before it makes a change. */
const CONFIRMATION = {
  when: 'confirm|proceed|go ahead|sh(all|ould) i|me to|you sure|is (that|this) (ok|right|correct)|\\byes\\b|bestätig|conferm|bevestig',
  say: 'Yes, go ahead.',
};

interface Change {
  readonly tool: string;
  readonly arguments: JsonObject;
  readonly isRequired: boolean;
}

/** The changes that an assertion asks for. One that forbids certain arguments leaves room for others, on that record. */
function changesFor({ kind, tool, tools, arguments: given }: CaseAssertion): Change[] {
  const named = isObject(given) ? given : {};
  const target = targetOf(named);
  const hasOthers = Object.keys(named).length > Object.keys(target).length;
  const changes: Change[] = [];
  if (kind === 'tool_called' || kind === 'tool_arguments')
    changes.push({ tool: String(tool), arguments: named, isRequired: true });
  if (kind === 'no_tool_called' && hasOthers)
    changes.push({ tool: String(tool), arguments: target, isRequired: false });
  if (kind === 'tool_sequence')
    changes.push(...[tools].flat().map((name) => ({ tool: String(name), arguments: {}, isRequired: true })));
  return changes.filter((change) => changesSomething(change.tool));
}

function withStandIn(mocks: Case['context']['tool_mocks'], { tool, arguments: given }: Change): typeof mocks {
  const mock = Object.hasOwn(mocks, tool) ? mocks[tool] : undefined;
  const isCovered =
    Object.keys(given).length === 0 ? mock !== undefined : createMocks(mocks)(tool, given) !== undefined;
  const entry: MockCall = { arguments: given, ...STAND_IN };
  return isCovered ? mocks : { ...mocks, [tool]: { ...mock, calls: [...(mock?.calls ?? []), entry] } };
}

/** `numbers` count from 1. Without them all are accepted. Those that are not accepted are dropped. */
export function accept(content: Case, numbers?: readonly number[]): Case {
  const { proposed_assertions: proposed = [], ...rest } = content;
  if (numbers?.some((number) => number > proposed.length)) {
    throw new UsageError(
      `${content.id} has ${proposed.length > 0 ? `the proposals 1 to ${proposed.length}` : 'no proposal'}.`,
    );
  }
  const accepted = proposed.filter((_, i) => numbers?.includes(i + 1) ?? true);
  const present = new Set(content.assertions.map(checkOf));
  const changes = accepted.flatMap(changesFor);
  const mayAsk = changes.some(({ isRequired }) => isRequired) && !content.input.follow_ups && !content.input.user;
  return {
    ...rest,
    assertions: [...content.assertions, ...accepted.filter((one) => !present.has(checkOf(one)))],
    input: mayAsk ? { ...content.input, follow_ups: [CONFIRMATION] } : content.input,
    context: { ...content.context, tool_mocks: changes.reduce(withStandIn, content.context.tool_mocks) },
  };
}

/** The same as edits to a file, so that its comments and layout stay. */
export function acceptingEdits(content: Case, numbers?: readonly number[]): [(string | number)[], unknown][] {
  if (!content.proposed_assertions?.length) throw new UsageError(`${content.id} has no proposal.`);
  const { assertions, input, context } = accept(content, numbers);
  const edits: [(string | number)[], unknown][] = [
    [['assertions'], assertions],
    [['proposed_assertions'], undefined],
  ];
  if (canonicalJson(input) !== canonicalJson(content.input)) edits.push([['input', 'follow_ups'], input.follow_ups]);
  for (const [tool, { calls = [] }] of Object.entries(context.tool_mocks)) {
    const had = content.context.tool_mocks[tool]?.calls?.length ?? 0;
    for (let at = had; at < calls.length; at++) edits.push([['context', 'tool_mocks', tool, 'calls', at], calls[at]]);
  }
  return edits;
}
