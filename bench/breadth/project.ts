// What a team has on disk before the first command: traces, case files, a spreadsheet, documents and an agent.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { privacyConfig } from '../../lib/privacy/config.ts';
import { createPrivacyFilter } from '../../lib/privacy/filter.ts';
import { pageTraces } from '../pages/traces.ts';
import { readTexts } from '../support/data.ts';
import { pick, seeded } from '../support/random.ts';
import { smallTraces, writeLines } from '../support/traces.ts';

export interface Size {
  readonly traces: number;
  readonly cases: number;
  readonly corpusBytes: number;
}

const DOCUMENT_BYTES = 100_000;
const FEW_CASES = 20;

const CONFIG = {
  sampling: { success_rate: 1 },
  curation: { holdout_rate: 0 },
  workbench: { targets: { echo: { module: 'agent.mjs' } } },
};

/** Random words are now and then a name, which a case may not hold. */
function questions(count: number, seed: number): string[] {
  const filter = createPrivacyFilter(privacyConfig.parse({}), Buffer.alloc(32));
  const found: string[] = [];
  for (const { messages } of smallTraces(Number.POSITIVE_INFINITY, seed)) {
    const text = messages[0]?.content ?? '';
    if (filter.scan(text).length === 0 && found.push(text) === count) break;
  }
  return found;
}

function toCase(content: string, index: number): object {
  return {
    id: `case-${index}`,
    failure_mode: 'wrong_tool_selection',
    severity: 'medium',
    origin: { source: 'hand_written', reviewed_by: 'bench', reason: 'It should look the order up first.' },
    input: { messages: [{ role: 'user', content }] },
    context: { tool_mocks: { find_order: { returns: { status: 'shipped' } } } },
    assertions: [{ kind: 'contains_all', values: [content.split(' ')[0]] }],
  };
}

/** Words as often as real text has them, in paragraphs that never repeat. */
function* documents(bytes: number, seed: number): Generator<string> {
  const [words, random] = [readTexts('gsm8k-background').join(' ').split(/\s+/), seeded(seed)];
  for (let left = bytes; left > 0; left -= DOCUMENT_BYTES) {
    let text = '';
    while (text.length < Math.min(left, DOCUMENT_BYTES)) {
      text += `${Array.from({ length: 60 }, () => pick(words, random)).join(' ')}\n\n`;
    }
    yield text;
  }
}

export function writeProject(folder: string, size: Size, seed: number): void {
  function writeAll(name: string, ending: string, texts: Iterable<string>): void {
    mkdirSync(join(folder, name), { recursive: true });
    let index = 0;
    for (const text of texts) writeFileSync(join(folder, name, `${index++}.${ending}`), text);
  }
  const cases = questions(size.cases, seed + 1).map((question, index) => stringify(toCase(question, index)));
  writeAll('cases', 'yaml', cases);
  writeAll('few-cases', 'yaml', cases.slice(0, FEW_CASES));
  writeAll('corpus', 'md', documents(size.corpusBytes, seed));
  writeAll('prompts', 'md', documents(10_000, seed + 1));

  const rows = questions(size.cases, seed + 2);
  writeFileSync(join(folder, 'sheet.csv'), `question,answer\n${rows.map((row) => `${row},Yes\n`).join('')}`);
  writeLines(join(folder, 'traces.jsonl'), pageTraces(size.traces, seed));
  writeLines(
    join(folder, 'broken.jsonl'),
    Array.from({ length: size.cases }, (_, messages) => ({ messages })),
  );
  writeFileSync(join(folder, 'goldpan.yaml'), stringify(CONFIG));
  writeFileSync(
    join(folder, 'agent.mjs'),
    'export const usesGoldpanMocks = true;\nexport default ({ messages }) => messages.at(-1).content;',
  );
}
