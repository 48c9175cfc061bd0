// Tells the arguments that identify something from those that a right agent may word differently.
import { isObject, type JsonObject } from '../../lib/domain/json.ts';
import { PSEUDONYM } from '../../lib/domain/pseudonym.ts';

const namesOf = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.trim().split(/\s+/).join('|')})(?:e?s)?$`);

const IDENTIFIER = namesOf('id uuid guid number num no nr nummer numero ref reference code sku key');
const LABEL = namesOf('name address\\d? street email path file filename url sql command expression');
const FREE_TEXT = namesOf(`q query queries question search term keyword text summary reason note comment message
  description thought body content prompt subject title feedback explanation justification instruction`);
const INCIDENTAL =
  namesOf(`limit (?:page_|per_)(?:size|page) max_\\w+ top_[kn] k n num_\\w+ verbose format fields sort\\w*
  include_\\w+ timeout\\w* locale lang language idempotency_key`);
const QUANTITY = namesOf('amount quantity qty count total price');

export const snakeCase = (name: string): string =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, '_');

export const namesIdentifier = (field: string): boolean => IDENTIFIER.test(snakeCase(field));

const DATE_OR_AMOUNT = /^(?:\d{4}-\d\d(?:-\d\d)?(?:$|[T ])|\d\d?[/.-]\d\d?[/.-]\d{2,4}$|\d\d?:\d\d|-?[\d,]*\.\d+$)/;
const ONE_PSEUDONYM = new RegExp(PSEUDONYM.source);

/** Whether a value stands for one record or person, as a date or a city does not. */
export function isIdentifier(field: string, value: string): boolean {
  if (ONE_PSEUDONYM.test(value)) return !/(?:^|\s)\p{Ll}{2}/u.test(value);
  if (/\s/.test(value) || DATE_OR_AMOUNT.test(value) || QUANTITY.test(snakeCase(field))) return false;
  if (namesIdentifier(field)) return /\d|^[A-Z]{5,}$/.test(value);
  return /\d{5}/.test(value) || (/\d{3}/.test(value) && /^[#A-Za-z]/.test(value));
}

/** Each text and number in a value, with the name of the field that holds it. */
export function fieldValues(value: unknown, field = ''): [field: string, value: string][] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldValues(item, field));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => fieldValues(item, name));
  return typeof value === 'string' || typeof value === 'number' ? [[field, String(value)]] : [];
}

export function identifiersIn(value: unknown, field = ''): string[] {
  return fieldValues(value, field).flatMap(([name, text]) => (isIdentifier(name, text) ? text : []));
}

const LEAST_WORDS_OF_PROSE = 4;

export function isFreeText(field: string, value: unknown): boolean {
  const texts = [value].flat();
  if (!texts.every((text) => typeof text === 'string') || identifiersIn(value, field).length > 0) return false;
  const name = snakeCase(field);
  if (FREE_TEXT.test(name)) return !texts.some((text) => /^\s*select\s.*\sfrom\s/is.test(text));
  const isProse = (text: string): boolean => (text.match(/\p{Ll}{2,}/gu)?.length ?? 0) >= LEAST_WORDS_OF_PROSE;
  return !IDENTIFIER.test(name) && !LABEL.test(name) && texts.some((text) => text.includes(' ') && isProse(text));
}

/** The arguments that a mock should not mind. */
export function looseArguments(given: JsonObject): string[] {
  return Object.keys(given).filter((field) => {
    const isEmpty = given[field] === null || given[field] === '';
    return isEmpty || isFreeText(field, given[field]) || INCIDENTAL.test(snakeCase(field));
  });
}

export const quantitiesIn = (given: JsonObject): string[] =>
  Object.keys(given).filter((field) => QUANTITY.test(snakeCase(field)));

export function without(given: JsonObject, fields: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(given).filter(([field]) => !fields.includes(field)));
}

/** The first argument that is one identifier. It usually names the record that the call is about. */
export function targetOf(given: JsonObject): JsonObject {
  const isSingle = (value: unknown): boolean => typeof value !== 'object';
  const target = Object.entries(given).find(([field, value]) => isSingle(value) && identifiersIn(value, field).length);
  return Object.fromEntries(target ? [target] : []);
}
