import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { tidy } from '../../lib/domain/fields.ts';
import { isObject } from '../../lib/domain/json.ts';
import type { Frame } from '../../lib/formats/files/framer.ts';
import { readFrames } from '../../lib/formats/files/framer.ts';
import { toWholeRecord } from '../../lib/formats/files/record.ts';
import { findSources, readTextFile, type Source } from '../../lib/formats/files/sources.ts';
import type { PrivacyConfig } from '../../lib/privacy/config.ts';
import { createPrivacyFilter } from '../../lib/privacy/filter.ts';
import { splice } from '../../lib/privacy/text/spans.ts';
import type { PrivacyFilter } from '../../lib/privacy/types.ts';
import { colours } from '../colours.ts';
import { EXIT, type ExitStatus } from '../failure.ts';
import { printable } from '../text.ts';
import { traceText } from './reports.ts';

const PLAIN_TEXT = /\.(?:txt|text|md|log|csv|tsv|ya?ml|xml|html?|sql|eml)$/i;
const tidyRow = tidy(['id', 'text'], ['text']);

interface Preview {
  readonly json: unknown;
  forPerson(): string;
}

function previewText(filter: PrivacyFilter, id: unknown, text: string): Preview {
  const spans = filter.scan(text);
  const highlight = (): string =>
    splice(
      text,
      spans,
      ({ start, end, category }) => colours.red(`[${text.slice(start, end)}]`) + colours.dim(`(${category})`),
    );
  return { json: { id, spans }, forPerson: () => `${colours.bold(`${id}:`)} ${highlight().replaceAll('\r\n', '\n')}` };
}

/** A preview, or why the record has none. */
function previewRecord(filter: PrivacyFilter, { line, result }: Frame): Preview | string {
  if (result.kind !== 'json') return result.detail;
  const row = tidyRow(result.value);
  if (isObject(row) && (typeof row.text === 'string' || typeof row.text === 'number')) {
    return previewText(filter, row.id ?? line, String(row.text));
  }
  const record = toWholeRecord(result.value);
  if (record.kind === 'trace') {
    const { value: trace, hits } = filter.filterTrace(record.trace);
    return { json: { id: trace.trace_id, hits, trace }, forPerson: () => `${traceText(trace)}\n` };
  }
  return record.kind === 'feedback'
    ? previewText(filter, record.trace_id, record.feedback.comment ?? '')
    : `the record has no "text", and is no trace either: ${record.detail}`;
}

async function* previewsOf(
  filter: PrivacyFilter,
  source: Source,
): AsyncGenerator<{ line: number; preview: Preview | string }[]> {
  if (!PLAIN_TEXT.test(source.name)) {
    for await (const frames of readFrames(source.open())) {
      yield frames.map((frame) => ({ line: frame.line, preview: previewRecord(filter, frame) }));
    }
    return;
  }
  yield [{ line: 1, preview: previewText(filter, source.name, await readTextFile(source.name)) }];
}

/** The key is random, so the pseudonyms of a preview are not those of any store. */
export async function scanFile(path: string, config: PrivacyConfig, forPerson: boolean): Promise<ExitStatus> {
  const filter = createPrivacyFilter(config, randomBytes(32));
  let status: ExitStatus = EXIT.fine;
  for (const source of await findSources([path])) {
    for await (const previews of previewsOf(filter, source)) {
      let output = '';
      for (const { line, preview } of previews) {
        if (typeof preview !== 'string') {
          output += `${forPerson ? printable(preview.forPerson()) : JSON.stringify(preview.json)}\n`;
          continue;
        }
        console.error(`${source.name}:${line}: ${preview}`);
        status = EXIT.checkFailed;
      }
      if (!process.stdout.write(output)) await once(process.stdout, 'drain');
    }
  }
  return status;
}
