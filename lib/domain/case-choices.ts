// The closed lists of a case file. This module imports nothing, so a browser can load it.

export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export const RETIREMENT_REASONS = ['policy_superseded', 'duplicate', 'contaminated', 'invalid', 'removed'] as const;
export const SOURCES = ['production_sample', 'hand_written', 'adversarial', 'synthetic', 'imported'] as const;
export const DEFAULT_TIER = 'core';
