import type { FastifyInstance } from 'fastify';
import type { Part } from '../../lib/domain/flow.ts';
import { isObject } from '../../lib/domain/json.ts';
import { MEGABYTE } from '../../lib/domain/limits.ts';
import type { DropList } from '../../lib/formats/files/drop-list.ts';
import type { Frame } from '../../lib/formats/files/framer.ts';
import { Framer } from '../../lib/formats/files/framer.ts';
import { MAX_BYTES_OF_PARTS, toParts } from '../../lib/formats/files/parts.ts';
import { HttpError } from '../../lib/http/errors.ts';
import type { Intake, Refused } from './intake.ts';

const ERRORS_LISTED = 100;
const MAX_RECORDS = 100_000;
const SLICE_BYTES = 65_536;

const OUTGROWN = new HttpError(413, `A request may hold ${MAX_BYTES_OF_PARTS / MEGABYTE} MB, once split into traces.`);

/** On its own route, feedback need not say what it is. */
function asFeedback(frame: Frame): Frame {
  if (frame.result.kind !== 'json' || !isObject(frame.result.value)) return frame;
  if (frame.result.value.kind === 'feedback') return frame;
  const value = { ...frame.result.value, kind: 'feedback' };
  return { ...frame, bytes: Buffer.from(JSON.stringify(value)), result: { kind: 'json', value } };
}

function framesOf(body: Buffer): Frame[] {
  const framer = new Framer();
  const frames: Frame[] = [];
  for (let start = 0; start < body.length; ) {
    const lineEnd = body.indexOf('\n', start + SLICE_BYTES) + 1 || body.length;
    const end = Math.min(lineEnd, start + 16 * SLICE_BYTES);
    for (const frame of framer.push(body.subarray(start, end))) frames.push(frame);
    if (frames.length > MAX_RECORDS) throw new HttpError(413, `A request may hold ${MAX_RECORDS} records.`);
    start = end;
  }
  return [...frames, ...framer.end()];
}

type Located = Refused & { readonly record: number; readonly line: number };

/** Not async, so that no parsed value stays in memory while the request waits for the disk. */
function readRecords(frames: readonly Frame[], dropList: DropList): { parts: Part[]; refused: Located[] } {
  const parts: Part[] = [];
  const refused: Located[] = [];
  let size = 0;
  for (const [index, { line, bytes, result }] of frames.entries()) {
    for (const part of result.kind === 'json' ? toParts(result.value, bytes, dropList) : [result]) {
      if (part.kind === 'reject') refused.push({ record: index + 1, line, rejection: part, payload: bytes });
      else parts.push(part);
      size += part.kind === 'reject' ? bytes.length : part.payload.length;
    }
    if (size > MAX_BYTES_OF_PARTS) throw OUTGROWN;
  }
  return { parts, refused };
}

const ROUTES = [
  { path: '/api/traces', prepare: (frame: Frame): Frame => frame },
  { path: '/api/feedback', prepare: asFeedback },
];

/** One record, an array or JSON Lines, under any content type. Sound records are stored whatever stands beside them. */
export function addRecordRoutes(app: FastifyInstance, intake: Intake): void {
  for (const { path, prepare } of ROUTES) {
    app.post(path, { config: { role: 'ingest' } }, (request, reply) =>
      intake.withBody(request, async (body) => {
        if (body.bytes.length === 0) throw new HttpError(400, 'The body is empty.');
        const { parts, refused } = readRecords(framesOf(body.bytes).map(prepare), intake.dropList);
        await intake.accept(body, parts, refused);
        const errors = refused
          .slice(0, ERRORS_LISTED)
          .map(({ record, line, rejection: { reason, detail } }) => ({ record, line, reason, detail }));
        reply.code(parts.length === 0 && refused.length > 0 ? 400 : 200);
        return { accepted: parts.length, rejected: refused.length, errors };
      }),
    );
  }
}
