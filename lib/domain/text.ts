export function count(value: number, singular: string, plural = `${singular}s`): string {
  return `${value.toLocaleString('en-US')} ${value === 1 ? singular : plural}`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** A name such as `negative_feedback`, as words. */
export function spaced(name: string): string {
  return name.replaceAll('_', ' ');
}
