import { isObject } from '../../domain/json.ts';
import type { Attributes, AttributeValue, Span } from '../../domain/span.ts';

export function createSpan(fields: Partial<Span> & Pick<Span, 'traceId' | 'id'>): Span {
  return {
    parentId: '',
    root: false,
    name: '',
    start: 0,
    end: 0,
    failed: false,
    statusMessage: '',
    attributes: {},
    resource: {},
    events: [],
    ...fields,
  };
}

export function toAttribute(value: unknown): AttributeValue | undefined {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return value;
  return value === null || value === undefined ? undefined : JSON.stringify(value);
}

/** The fields of an object as attributes, without those that are null. */
export function toAttributes(fields: unknown): Attributes {
  const attributes: Attributes = {};
  for (const [name, given] of Object.entries(isObject(fields) ? fields : {})) {
    const value = toAttribute(given);
    if (value !== undefined) attributes[name] = value;
  }
  return attributes;
}
