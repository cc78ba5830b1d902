import type { StepDeclaration, StepRegistry } from '../transformation/declaration.js';
import { coreSteps } from './core/index.js';
import { databaseSteps } from './database/index.js';
import { fieldsSteps } from './fields/index.js';
import { filesSteps } from './files/index.js';
import { flowSteps } from './flow/index.js';
import { formatsSteps } from './formats/index.js';
import { groupsSteps } from './groups/index.js';
import { jobsSteps } from './jobs/index.js';
import { joinsSteps } from './joins/index.js';
import { scriptsSteps } from './scripts/index.js';
import { textSteps } from './text/index.js';
import { webSteps } from './web/index.js';

export const STEP_FAMILIES: Record<string, StepRegistry> = {
  core: coreSteps,
  database: databaseSteps,
  fields: fieldsSteps,
  files: filesSteps,
  flow: flowSteps,
  formats: formatsSteps,
  groups: groupsSteps,
  jobs: jobsSteps,
  joins: joinsSteps,
  scripts: scriptsSteps,
  text: textSteps,
  web: webSteps,
};

const loaders = new Map(
  Object.values(STEP_FAMILIES)
    .flatMap((family) => Object.entries(family))
    .map(([id, load]) => [id.toLowerCase(), load]),
);

export async function findStep(id: string): Promise<StepDeclaration | undefined> {
  return (await loaders.get(id.toLowerCase())?.())?.default;
}
