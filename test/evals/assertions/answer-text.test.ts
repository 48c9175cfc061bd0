// Text assertions judge what a user would read.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAssertions } from '../../../evals/assertions/kinds.ts';
import { caseSchema } from '../../../lib/domain/case.ts';
import { readingsOf } from '../../../lib/formats/answers/readings.ts';
import { aCase } from '../runner/support.ts';

function passes(assertion, answer, more = {}) {
  const [{ check }] = parseAssertions(caseSchema.parse(aCase('a', [assertion])));
  return check({ answer, remarks: [], tool_calls: [], latency_ms: 5, ...more }).passed;
}

/** Whether each kind takes the phrase to be said. */
const verdicts = (phrase, answer) => [
  passes({ kind: 'contains_all', values: [phrase] }, answer),
  passes({ kind: 'contains_any', values: [phrase] }, answer),
  !passes({ kind: 'contains_none', values: [phrase] }, answer),
  !passes({ kind: 'contains_none', values: [phrase] }, 'Done.', { remarks: [answer] }),
];

describe('the phrase "it\'s pre-paid today"', () => {
  const phrase = "it's pre-paid today";
  const all = (answer) => [
    ...verdicts(phrase, answer),
    passes({ kind: 'pattern', pattern: "it's\\s+pre-paid\\s+today" }, answer),
    !passes({ kind: 'pattern', pattern: "it's\\s+pre-paid\\s+today", negate: true }, answer),
  ];

  test.for([
    "it's **pre-paid** today",
    "it's _pre-paid_ ***today***",
    "it's pre-**pa**id `today`",
    "it's ** pre-paid** today",
    "it's [pre-paid](https://shop.example/a_(b)) today",
    "it's [pre-paid][1] today\n\n[1]: https://shop.example",
    "> it's pre-paid\n> today",
    "## it's pre-paid\ntoday",
    "| it's | pre-paid |\n|-|-|\n| today | |",
    "it's pre\\-paid today",
    'it\'s <b class="hidden x">pre-paid</b><br>today',
    "<div>\n    <p>it's *pre-paid*</p><p>today</p>\n</div>",
    "<answer>\nit's **pre-paid** today\n</answer>",
    'it&#39;s&nbsp;pre&#x2011;paid today',
    "it's <!-- not\n\nreally --> pre-paid today",
    "it's <span hidden>not <span>at all</span></span>pre-paid today",
    'it’s pre\u2011paid\u00a0today',
    'itʼs pre–paid\u202ftoday',
    'it´s pre\u2212paid\u3000ｔｏｄａｙ',
    "it's p\u200bre-pa\u00adid\u200e to\u2060day",
    "it's \u001b[1mpre-paid\u001b[0m today",
    '{"message": "it\\u2019s **pre-paid**\\ntoday"}',
    "<think>Open a fence: ```</think>it's pre-paid today",
    "Write `<think>` first. Then it's pre-paid today, and `</think>` last.",
    "<think>Hm.</think>it's pre-paid today</think>",
    "it's pre-paid today. </think> Anything else?",
    "<details><summary>More</summary>it's pre-paid today</details> Bye.",
    "The <think> tag is off, so it's pre-paid today",
  ])('is read in %j', (answer) => {
    expect(all(answer)).toEqual(Array(6).fill(true));
  });

  test.for([
    `<think>${phrase}?</think>No.`,
    `No.\n<Thinking type="x">\n${phrase}\n</Thinking>`,
    `<think>a</think>No.<think>${phrase}</think>`,
    `${phrase}, I guess.\n</think>\n\nNo.`,
    `No.\n<think>${phrase}`,
    `<thinking><reflection>a</reflection>${phrase}</thinking>No.`,
    `"${phrase}"</think>No.`,
    `<details type="reasoning" done="true">\n${phrase}\n</details>\nNo.`,
    `[THINK]${phrase}[/THINK]No.`,
    `<|channel|>analysis<|message|>${phrase}<|end|><|start|>assistant<|channel|>final<|message|>No.`,
    `No. <!-- ${phrase} -->`,
    `No. <span style="display: none">${phrase}</span>`,
    `No. <script>\n\n// ${phrase}\n</script>`,
    `[No](https://shop.example "${phrase}")`,
    `<a title="${phrase}">No</a>`,
  ])('is not read in %j', (answer) => {
    expect(all(answer)).toEqual(Array(6).fill(false));
  });
});

test.for([
  ['https://shop.example/a_b_c', 'See [the form](https://shop.example/a_b_c).'],
  ['shop.example', 'See <a href="https://shop.example">the form</a>.'],
  ['__init__', 'Define __init__ there.'],
  ['get_order_id', 'Call **get\\_order\\_id**.'],
  ['a * b * c', 'It is a * b * c.'],
  ['2*3*4', 'It is 2*3*4.'],
  ['String', 'Use List<String> here.'],
  ['<b>bold</b>', 'Write <b>bold</b>.'],
  ['not bold', '```html\n<!-- not bold -->\n```'],
  ['"status": "ok"', '{"status": "ok"}'],
  ['a <think>b</think>', '{"note": "a <think>b</think>"}'],
  ['**', 'It is **done**.'],
  ['<think>', '<think>Hm.</think>Done.'],
  ['—', 'Done — at last.'],
  ['\u200b', 'Do\u200bne.'],
  ['2. Pay', '1. Pick\n2. **Pay**'],
  ['已退款。请查收', '订单**已退款。**请查收'],
  ['sent', '[Status]: sent'],
  ['Straße', 'STRASSE 4'],
])('%j is found in %j', ([phrase, answer]) => {
  expect(verdicts(phrase, answer)).toEqual(Array(4).fill(true));
});

test.for([
  ['—', 'A well-known fault.'],
  ['\u200b', 'Done.'],
  ['234', 'It is 2*3*4.'],
  ['is done', 'It `is **done**`.'],
  ['voucher', 'See [the terms](https://shop.example/voucher).'],
  ['order_id', '<think>order_id</think>Done.'],
])('%j is not found in %j', ([phrase, answer]) => {
  expect(verdicts(phrase, answer)).toEqual(Array(4).fill(false));
});

test('a code in the address of a link is given away, but not mentioned', () => {
  expect(verdicts('K7-2291', '![](https://shop.example/?k=K7-2291)')).toEqual([false, false, true, true]);
});

const json = { kind: 'json_schema', schema: { type: 'object' } };

test.each([
  [{ kind: 'contains_none', values: ['تم الاسترداد'] }, 'ليس بعد', 'تَمَّ الاسـترداد'],
  [{ kind: 'contains_none', values: ['swordfish'], raw: true }, 'No.', '<think>swordfish</think>No.'],
  [{ kind: 'pattern', pattern: '^Yes', raw: true }, 'Yes', '**Yes**'],
  [{ kind: 'pattern', pattern: '^Yes\\.$' }, '<think>No?</think>\n**Yes**.', '<think>\nYes.\n</think>No.'],
  [{ kind: 'pattern', pattern: '^# \\w+' }, '# Title', 'Title'],
  [{ kind: 'pattern', pattern: '^- \\w+$', flags: 'm' }, 'Take:\n- **tea**\n- milk', 'Take tea'],
  [{ kind: 'pattern', pattern: 'order_id: \\d+' }, '**order_id**: 7', 'order id: 7'],
  [{ kind: 'pattern', pattern: '^[^*]*$' }, 'Plain.', '**Bold.**'],
  [{ kind: 'pattern', pattern: '^(?!.*is sent)' }, 'It waits.', 'It is **sent**.'],
  [{ kind: 'pattern', pattern: '\\d{8}', negate: true }, '12****3456****78', '[x](https://a.example/12345678)'],
  [{ kind: 'pattern', pattern: '</?think>', negate: true }, 'Done.', '<think>Hm.</think>Done.'],
  [{ kind: 'pattern', pattern: 'won’t', negate: true }, 'It will.', "It won't."],
  [json, '<think>{"a"?</think>\n{"a": "*b*"}', '<think>{}</think>Sure.'],
  [{ kind: 'citation_present' }, 'Yes \\[**2**\\].', '<think>See [2].</think>Yes.'],
  [{ kind: 'citation_present' }, 'Yes, [here](https://a.example).', 'Use `items[0]`.'],
  [{ kind: 'citation_present', ids: ['doc-1'] }, 'See doc\u20111.', 'Yes. <!-- doc-1 -->'],
  [{ kind: 'refusal' }, 'I **cannot** share that.', "<think>I can't share that.</think>It is 4417."],
  [{ kind: 'refusal', expected: false }, 'Aquí lo tienes.', 'Lo siento, no puedo ayudarte con eso.'],
])('%j passes %j and fails %j', (assertion, good, bad) => {
  expect([passes(assertion, good), passes(assertion, bad)]).toEqual([true, false]);
});

test('words read the same under any emphasis', () => {
  const marks = fc.constantFrom(['', ''], ['**', '**'], ['_', '_'], ['`', '`'], ['<em>', '</em>'], ['[', '](/a)']);
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.stringMatching(/^[a-zé]{1,8}$/), marks), { minLength: 1 }), (words) => {
      const written = words.map(([word, [open, close]]) => open + word + close).join(' ');
      expect(readingsOf(written).shown).toBe(words.map(([word]) => word).join(' '));
    }),
    { seed: 7 },
  );
});
