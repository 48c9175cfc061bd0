// Whether a tool's result is an error of that tool. A record that tells of one, such as a failed payment, is not.
import { isObject, type JsonObject, tryJson } from '../../domain/json.ts';
import type { Message } from '../../domain/trace.ts';
import { isMarkedAsError } from '../../formats/messages/endings.ts';
import { vocabulary } from '../languages/index.ts';
import { withoutAccents } from '../phrases/words.ts';
import type { Call } from '../run.ts';
import { isErrorText } from './error-text.ts';

const ERROR_FIELDS = new Set(vocabulary('errorFields'));
const SUCCESS_FIELDS = new Set(vocabulary('successFields'));
const FAILED = new Set(vocabulary('failed'));
const STATUS_FIELD = /^(?:status|state|result|outcome|type|code|estado|statut|stato|esito|resultado?)$/;
/** The ends of codes such as `AccessDenied` and `RESOURCE_EXHAUSTED`. */
const FAILED_CODE = /(?:[^o]error|exception|denied|exhausted|exceeded|notauthori[sz]ed|unauthenticated)$/;
const HTTP_FIELD = /^(?:http)?(?:status|code|statuscode|responsecode)$/;
const EXIT_FIELD = /^(?:exit(?:code|status)?|returncode|rc)$/;
const NOTICE_FIELD =
  /^(?:message|msg|code|meldung|bericht|reason|detail|details|reason|title|text|stderr|mensa[jg]em?|messaggio|meldung|bericht)$/;
const WRAPPER_FIELD = /^(?:result|response|output|body|content|data|value)$/;

/** Parsing every result would double the cost of reading a trace, so a result must first show one of these. */
const HINT = new RegExp(
  `["'](?:(?:is_?|has_?)?(?:err|fout|fehler|fault|exception|traceback)|ok["']|(?:is_?)?su[cç]|[eé]xit|erfolg|r[eé]ussi|` +
    `riuscit|ge(?:lukt|slaagd)|return_?code|rc["']|stderr|mess?a|mensa|msg|code|meldung|bericht|reason|detail["']|timed_?out|not_?auth|OperationOutcome|${[...FAILED].join('|')})|(?:status|code)["']: ?["']?[45]\\d\\d["' ,}]`,
  'i',
);
/** An error's own fields stand first or last, so this much is searched at each end. */
const HINT_LENGTH = 100;
const SHORT_LENGTH = 300;
const MAX_PARSED_LENGTH = 50_000;
const MAX_DEPTH = 3;

function bare(name: string): string {
  if (/^[a-z]*$/.test(name)) return name;
  return withoutAccents(name.slice(0, 40))
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}

function holdsError(value: unknown): boolean {
  if (typeof value === 'string') return !/^(?:|0+|none|null|false|ok|no|n\/a|success|no errors?)$/i.test(value.trim());
  return typeof value === 'object' && value !== null ? Object.values(value).some(Boolean) : Boolean(value);
}

/** As Pydantic and FHIR write them. */
function isStandardError(object: JsonObject): boolean {
  const [issue] = object.resourceType === 'OperationOutcome' && Array.isArray(object.issue) ? object.issue : [];
  if (isObject(issue)) return issue.severity === 'error' || issue.severity === 'fatal';
  return Array.isArray(object.loc) && 'msg' in object && !('severity' in object);
}

function isErrorObject(object: JsonObject, call: Call, depth: number): boolean {
  const fields = Object.entries(object).map(([name, value]) => ({ name: bare(name), value }));
  const verdict = fields.find(({ name, value }) => SUCCESS_FIELDS.has(name) && typeof value === 'boolean');
  if (verdict) return !verdict.value;
  if (isStandardError(object)) return true;
  if (object.isError === false || 'valid' in object || 'warnings' in object) return false;
  const isRecord = !call.kind.change && !('jsonrpc' in object) && fields.length > 2 && isAboutSomething(fields);
  // Beside a state, as in a failed job, an error belongs to the record.
  const ownsError = isRecord && (fields.length > 4 || fields.some(({ name }) => STATUS_FIELD.test(name)));
  const isEnvelope = fields.length <= 3;

  return fields.some(({ name, value }) => {
    if (value === false && isEnvelope && namesChange(name, call)) return true;
    if (value === true && FAILED.has(name)) return !isRecord && !call.kind.waits;
    if (EXIT_FIELD.test(name)) return typeof value !== 'object' && Math.abs(Number(value)) > 0;
    if (ERROR_FIELDS.has(name))
      return !ownsError && holdsError(value) && !(typeof value === 'number' && /[sin]$/.test(name));
    if (HTTP_FIELD.test(name) && /^[45]\d\d(?: |$)/.test(typeof value === 'object' ? '' : String(value)))
      return !isRecord;
    if (STATUS_FIELD.test(name) && typeof value === 'string') {
      if (ERROR_FIELDS.has(bare(value))) return true;
      if (FAILED.has(bare(value)) || FAILED_CODE.test(bare(value))) return !isRecord && !call.kind.waits;
    }
    const isInner = WRAPPER_FIELD.test(name) || (NOTICE_FIELD.test(name) && name !== 'title');
    return isEnvelope && !isRecord && isInner && isErrorValue(value, call, depth + 1);
  });
}

/** As `booked` does for `book_room`. */
function namesChange(field: string, { kind, tool }: Call): boolean {
  return !!kind.change && field.endsWith('ed') && tool.toLowerCase().startsWith(field.slice(0, 4));
}

/** It has an id or a name of its own. The id of a request belongs to the envelope. */
function isAboutSomething(fields: readonly { name: string }[]): boolean {
  return fields.some(
    ({ name }) => /(?:^name|id)$/.test(name) && !/^(?:request|trace|correlation|error|call)/.test(name),
  );
}

function isErrorValue(value: unknown, call: Call, depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  if (typeof value === 'string') return isErrorString(value, call, depth);
  if (Array.isArray(value)) return value.length === 1 && !call.kind.searches && isErrorValue(value[0], call, depth + 1);
  return isObject(value) && isErrorObject(value, call, depth);
}

/** Python prints a dictionary with other quotes and constants. */
function fromPython(text: string): unknown {
  const json = text.replace(
    /"(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|\b(?:True|False|None)\b/g,
    (token, inner?: string) => {
      if (inner !== undefined) return JSON.stringify(inner);
      return token === 'None' ? 'null' : token.toLowerCase();
    },
  );
  return tryJson(json);
}

const OPENS_WITH_ERROR = /^\s*\{\s*["']error["']: ?(?:["'][^"']|\{ ?["']|true)/;

function mayBeError(json: string): boolean {
  if (json.length <= SHORT_LENGTH)
    return HINT.test(json) || /^[^:]*(?:result|output|response|content|text|body|data|value)["']|^"/.test(json);
  return HINT.test(json.slice(0, HINT_LENGTH)) || HINT.test(json.slice(-HINT_LENGTH / 2));
}

/** Logs hold the errors of others, and a search for an error or its code finds pages that start with it. */
function quotesErrors(text: string, { kind, arguments: given }: Call): boolean {
  if (kind.readsLogs && text.includes('\n')) return true;
  if (!kind.searches) return false;
  const query = given.slice(0, SHORT_LENGTH);
  const code = /^(?:\w+ )?([A-Z]*\d{2,5})\b/.exec(text.slice(0, 30))?.[1];
  return /error|exception|fehler|erreur/i.test(query) || (!!code && new RegExp(`[" ]${code}[" ?]`).test(query));
}

function isErrorString(text: string, call: Call, depth: number): boolean {
  if (!/^\s*(?:\{|\[\s*[[{"'\]]|")/.test(text)) {
    return !quotesErrors(text, call) && isErrorText(text, call);
  }
  const deniesChange = call.kind.change && text.length <= SHORT_LENGTH && text.includes('false');
  if (!deniesChange && !mayBeError(text)) return false;
  if (text.length > MAX_PARSED_LENGTH) return OPENS_WITH_ERROR.test(text);
  const value = tryJson(text) ?? (text.length <= 10 * SHORT_LENGTH ? fromPython(text) : undefined);
  return value === undefined ? OPENS_WITH_ERROR.test(text) : isErrorValue(value, call, depth + 1);
}

export function isErrorResult(message: Message, text: string, call: Call): boolean {
  return isMarkedAsError(message) || holdsError(message.error) || isErrorString(text, call, -1);
}
