import { z } from 'zod';
import { listOf } from '../domain/fields.ts';

export const contaminationConfig = z.strictObject({
  corpus: listOf(z.string().min(1))
    .default([])
    .describe('Files and folders of prompts and documents, relative to the config file. `--corpus` replaces the list.'),
  model: z
    .string()
    .min(1)
    .default('Xenova/all-MiniLM-L6-v2')
    .describe(
      'The ONNX sentence-embedding model that finds reworded leaks and duplicates: a name on Hugging Face, downloaded on first use, or a folder. A folder that starts with `.` is relative to the config file.',
    ),
});
