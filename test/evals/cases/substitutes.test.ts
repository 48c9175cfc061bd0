import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { caseOf, parseCase, renderCase } from '../../../evals/cases/files.ts';
import { ownAnswerFindings } from '../../../evals/cases/own-answer.ts';
import { createPersonalDataCheck } from '../../../evals/cases/personal-data.ts';
import { permute } from '../../../evals/cases/substitutes/permutation.ts';
import { toConfig } from '../../../lib/config/schema.ts';
import { caseHash } from '../../../lib/domain/case.ts';
import { runs } from '../../support/runs.ts';
import { agent, candidate, cut, KEY, mocksIn, tool, user, verify } from './support.ts';

const shapeOf = (code) => code.replace(/\d/g, '0').replace(/[a-z]/g, 'a');

test('a substitute has the shape of its code, and depends on the key', () => {
  const code = fc.stringMatching(/^[a-z\d]{12,20}$/);
  fc.assert(
    fc.property(code, (given) => {
      expect(shapeOf(permute(given, KEY))).toBe(shapeOf(given));
      expect(permute(given, KEY)).not.toBe(permute(given, Buffer.alloc(32)));
    }),
    runs(30),
  );
  const all = Array.from({ length: 1000 }, (_, i) => String(i).padStart(3, '0'));
  expect(new Set(all.map((given) => permute(given, KEY))).size).toBe(1000);
});

const ANSWER = 'I have cancelled the hold #H5166363 on your account for good.';
const HOLD = candidate(
  'a',
  [
    user(
      'About hold h5166363, booking QXZRTB and invoice INV-2026-004417: I paid $1250 on 2026-03-04 for 256GB. My address is the same.',
    ),
    tool(
      'get_hold',
      { hold_id: '#H5166363' },
      { booking_ref: 'QXZRTB', copy_id: 88123456, price: 12500, to: 'ADDRESS_bcdfghjklm', status_code: 'PENDING' },
    ),
    tool('cancel_hold', { hold_id: '#H5166363' }, 'Cancelled\n5166363'),
    agent(ANSWER),
  ],
  { retrievals: [{ query: 'hold', documents: [{ id: 'kb-104233', text: 'Hold H5166363 is ready.' }] }] },
);

test('record numbers get one substitute throughout a case, and other values stay', async () => {
  const assertions = [{ kind: 'no_tool_called', tool: 'cancel_hold', arguments: { hold_id: '#H5166363' } }];
  const draft = await cut(HOLD, { assertions, reason: 'It cancelled #H5166363.' });
  const text = renderCase(draft);
  expect(text).not.toMatch(/5166363|QXZRTB|004417|88123456/i);
  expect(parseCase('a.yaml', text).hash).toBe(caseHash(draft));
  const { hold_id } = draft.assertions[0].arguments;
  expect(hold_id).toMatch(/^#H\d{7}$/);
  const digits = hold_id.slice(2);
  const { booking_ref, ...rest } = mocksIn(draft)('get_hold', { hold_id });
  expect(rest).toEqual({ copy_id: expect.any(Number), price: 12500, to: 'ADDRESS_bcdfghjklm', status_code: 'PENDING' });
  expect(draft.input.messages[0].content).toMatch(
    new RegExp(
      `^About hold h${digits}, booking ${booking_ref} and invoice INV-2026-0\\d{5}: I paid \\$1250 on 2026-03-04 for 256GB. My address is`,
    ),
  );
  expect(draft.context.retrieved_chunks).toMatchObject([{ id: 'kb-104233', text: `Hold H${digits} is ready.` }]);
  expect(await verify(draft, HOLD)).toMatchObject({ fails_recording: true });
  expect(renderCase(await cut(HOLD, { keep: ['QXZRTB'] }))).toContain('booking QXZRTB');
});

test('the recording of a case without substitutes is graded as it stands', async () => {
  const assertions = [{ kind: 'no_tool_called', arguments: { hold_id: '#H5166363' } }];
  const old = caseOf({ id: 'old', origin: { turn: 1 }, input: { messages: [HOLD.trace.messages[0]] }, assertions });
  expect(await verify(old, HOLD)).toMatchObject({ fails_recording: true });
});

test("the agent's own answer is known with its real number, and with the substitute", async () => {
  const draft = await cut(HOLD, { behavior: ANSWER });
  expect(draft.expected.behavior).not.toBe(ANSWER);
  expect(ownAnswerFindings(draft)).toHaveLength(1);
  expect(ownAnswerFindings({ ...draft, expected: { answer: ANSWER } })).toHaveLength(1);
  expect(ownAnswerFindings({ ...draft, expected: { answer: 'The hold #H5166363 stays, as you asked.' } })).toEqual([]);
});

test("values fit their tools' schemas, and pass the check for personal data", async () => {
  const parameters = {
    type: 'object',
    $defs: { zip: { type: 'string', pattern: '^[0-9]{5}$' } },
    properties: {
      patient_id: { type: 'integer' },
      email: { type: 'string', format: 'email' },
      zip: { anyOf: [{ $ref: '#/$defs/zip' }, { type: 'null' }] },
      visit_id: { type: 'string', pattern: '^V900\\d{4}$' },
      ward_id: { enum: ['W1001', 'W1002'] },
    },
  };
  const given = {
    patient_id: 'ACCOUNT_bcdfghjklm',
    email: 'EMAIL_cdfghjklmn',
    zip: 'ADDRESS_dfghjklmnp',
    visit_id: 'V9001234',
    ward_id: 'W1001',
  };
  const source = candidate(
    'a',
    [
      user('I am ACCOUNT_bcdfghjklm, EMAIL_cdfghjklmn.'),
      tool('move_visit', given, { patient_id: given.patient_id }),
      agent('Moved.'),
      user('Why?'),
      agent('Because.'),
    ],
    { tools: [{ type: 'function', function: { name: 'move_visit', parameters } }] },
  );
  const draft = await cut(source, { turn: 2 });
  const [{ arguments: made, returns }] = draft.context.tool_mocks.move_visit.calls;
  expect(addFormats(new Ajv()).validate(parameters, made)).toBe(true);
  expect(made.visit_id).not.toBe(given.visit_id);
  expect(returns).toEqual({ patient_id: made.patient_id });
  const [said, called] = draft.input.messages;
  expect(said.content).toBe(`I am ${made.patient_id}, ${made.email}.`);
  expect(JSON.parse(called.tool_calls[0].function.arguments)).toEqual(made);
  expect(createPersonalDataCheck(toConfig().privacy)(draft)).toEqual([]);
  expect(await verify(await cut(source, { turn: 1, accept: true }), source)).toMatchObject({ fails_recording: true });
});
