import type { z } from 'zod';
import { readSettingNumber } from '#shared/numbers.ts';
import { type SettingKey, Settings } from '#shared/settings.ts';

type Reading = { changes: Partial<Settings> } | { problem: string };

function inWords(issue: z.core.$ZodIssue | undefined): string {
  if (issue?.code === 'too_big') return `Use ${issue.maximum.toLocaleString()} at most.`;
  if (issue?.code === 'too_small' && issue.origin === 'string') return 'This cannot be empty.';
  if (issue?.code === 'too_small')
    return `Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum.toLocaleString()}.`;
  if (issue?.code === 'invalid_format' && issue.format === 'regex') return issue.message;
  if (issue?.code === 'invalid_format') return 'Use a full address, such as http://127.0.0.1:8080.';
  return 'Use a number.';
}

/** Reads what was typed for a setting by the setting's own schema. An empty number stands for none. */
export function readTyped(key: SettingKey, text: string, as: 'number' | 'text'): Reading {
  const trimmed = text.trim();
  const reading = as === 'number' && trimmed !== '' ? readSettingNumber(key, trimmed) : { value: null };
  if ('problem' in reading) return reading;
  const { data, error } = Settings.shape[key].safeParse(as === 'text' ? trimmed : reading.value);
  return error ? { problem: inWords(error.issues[0]) } : { changes: { [key]: data } };
}
