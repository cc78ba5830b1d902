import fs from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { cannotLoad, messageOf } from '../../errors.js';

const pairs = z.record(z.string(), z.string()).default({});

const TEST_FILE = z.strictObject({
  version: z.literal('1').default('1'),
  transformation: z.string(),
  parameters: pairs,
  variables: pairs,
  clock: z.iso.datetime({ offset: true }).optional(),
  inputs: pairs,
  expected: pairs.refine((steps) => Object.keys(steps).length > 0, 'name at least one step'),
  order: z.enum(['same', 'any']).default('same'),
});

export type GoldenTest = z.infer<typeof TEST_FILE>;

const SUFFIX = /\.ktest\.ya?ml$/;

export async function findTestFiles(place: string): Promise<string[]> {
  if (SUFFIX.test(place)) return [place];
  const names = await fs.readdir(place, { recursive: true });
  return names
    .filter((name) => SUFFIX.test(name))
    .sort()
    .map((name) => path.join(place, name));
}

export async function readTestFile(file: string): Promise<GoldenTest> {
  try {
    // The failsafe schema keeps every value as text, so that 007 and 1.50 stay as written.
    return TEST_FILE.parse(parse(await fs.readFile(file, 'utf8'), { schema: 'failsafe' }));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw cannotLoad(cause, { file });
  }
}
