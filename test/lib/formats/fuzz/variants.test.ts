// Files as people and their tools save them.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadCases } from '../../../../evals/cases/files.ts';
import { readPrompt } from '../../../../evals/runner/plan.ts';
import { loadConfig } from '../../../../lib/config/load.ts';
import { readFrames } from '../../../../lib/formats/files/framer.ts';
import { readSheets } from '../../../../lib/formats/files/spreadsheet.ts';
import { caseText } from '../../../support/cases.ts';
import { project } from '../../../support/cli.ts';

const { write, path } = project();
const saved = (content) => path(write('file.yaml', content));

const CONFIG = 'privacy:\n  words:\n    project: [Héron]\n';

const ENCODINGS = {
  'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))('%s, with CRLF, reads like UTF-8', async (_name, encode) => {
  const file = (text) => saved(encode(text.replaceAll('\n', '\r\n')));
  expect((await loadConfig(file(CONFIG))).privacy.words).toEqual({ project: ['Héron'] });
  expect(await readPrompt(file('Café\n'))).toBe('Café\n');
  expect((await loadCases(file(caseText('a', {}, 'Café')))).cases[0].case.input.messages[0].content).toBe('Café');
  const [sheet] = await readSheets(file('q\ta\nCafé\t1\n'), (cells) => cells[1] === 'a');
  expect(sheet.rows).toEqual([{ line: 2, cells: ['Café', '1'] }]);

  const lines = encode('{"a":"Café"}\r\n{"a":"🙂"}\r\n');
  for (const bytes of [lines, gzipSync(lines)]) {
    const values = [];
    for await (const frames of readFrames(ReadableStream.from([...bytes].map((byte) => Buffer.of(byte))))) {
      values.push(...frames.map(({ result }) => result.value));
    }
    expect(values).toEqual([{ a: 'Café' }, { a: '🙂' }]);
  }
});

test('a number or a flag in quotes is the same setting', async () => {
  const patterns = '[{ category: id, pattern: "12", ignore_case: "true" }]';
  const config = await loadConfig(saved(`assembler: { max_open_traces: "20" }\nprivacy: { patterns: ${patterns} }`));
  expect(config.assembler.max_open_traces).toBe(20);
  expect(config.privacy.patterns).toEqual([{ category: 'id', pattern: '12', ignore_case: true }]);
});

test.each([
  ['in Windows-1252, whose word would never match', Buffer.from(CONFIG, 'latin1'), /is not UTF-8 text/],
  ['with a no-break space', `privacy:\n  action:\u00a0redact\n  allow: []\n`, /:2: a no-break space[^\n]*$/],
  ['in a Markdown fence', `\`\`\`yaml\n${CONFIG}\`\`\`\n`, /:1: a Markdown fence[^\n]*$/],
  ['indented with tabs', CONFIG.replaceAll('  ', '\t'), /:2: Tabs are not allowed[^\n]*$/],
  ['with a key twice', `${CONFIG}privacy: {}\n`, /:4: Map keys must be unique/],
])('a config %s is refused with that cause', async (_name, content, cause) => {
  await expect(loadConfig(saved(content))).rejects.toThrow(cause);
});
