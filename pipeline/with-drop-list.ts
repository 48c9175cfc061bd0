import type { Part, Revisit } from '../lib/domain/flow.ts';
import type { Outcome, Stage } from '../lib/domain/stage.ts';
import { isRejection, type Rejection } from '../lib/domain/stage.ts';
import { createDropList, type DropList } from '../lib/formats/files/drop-list.ts';
import { partsOfSpans } from '../lib/formats/files/parts.ts';
import { readRecord } from '../lib/formats/files/record.ts';
import { readSpans } from '../lib/formats/spans/payload.ts';
import type { CurrentPolicy } from '../lib/store/policy.ts';

function cleaned<In extends Part | Revisit>(input: In, dropList: DropList): In | Rejection {
  if (input.kind === 'revisit') return input;
  if (input.kind !== 'spans') return readRecord(dropList.fromPayload(input.payload)) as In | Rejection;
  return (partsOfSpans(readSpans([input.payload]).spans, dropList)[0] as In | Rejection | undefined) ?? input;
}

/**
 * Applies the store's drop list in front of a stage that archives. A record may have passed no gateway, or one that
 * has another list. `applied` is a list that every record is known to have passed.
 */
export function withDropList<In extends Part | Revisit, Out>(
  stage: Stage<In, Out>,
  policy: CurrentPolicy,
  applied: readonly string[] = [],
): Stage<In, Out> {
  return {
    name: stage.name,
    ...(stage.tick && { tick: stage.tick }),
    async process(batch) {
      const { drop } = await policy();
      if (drop.every((name) => applied.includes(name))) return stage.process(batch);
      const dropList = createDropList(drop);
      const inputs = batch.map((input) => cleaned(input, dropList));
      const outcomes = (await stage.process(inputs.filter((input): input is In => !isRejection(input)))).values();
      return inputs.map((input) => (isRejection(input) ? input : (outcomes.next().value as Outcome<Out>)));
    },
  };
}
