// Groups failures by how they fail, and says which groups are growing. docs/patterns.md describes the method.
export { MOST_EXAMPLES, NoSuchPatternError, patternDetail } from './detail.ts';
export {
  mergePatterns,
  mutePattern,
  renamePattern,
  reopenPattern,
  resolvePattern,
  setPatternFailureMode,
  unmergePattern,
} from './edit.ts';
export { type ListOptions, listPatterns } from './list.ts';
export type * from './types.ts';
export { updatePatterns } from './update.ts';
