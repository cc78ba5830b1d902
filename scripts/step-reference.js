// The pages under docs/reference, made from the declarations. `npm run docs` writes them.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { ENTRY_FAMILIES } from '../dist/runner/entries/registry.js';
import { group } from '../dist/runner/kettle/settings.js';
import { STEP_FAMILIES } from '../dist/runner/steps/registry.js';

const NOTICE = '<!-- Made from the declarations by `npm run docs`. -->';

const INTRODUCTION = `Types are named by the id in the file's \`<type>\`. A type that is not listed
is refused before anything runs, and so is each setting listed as refused. Every other setting that
Kettle reads is built, or cannot change the result.`;

/** Each declaration once, though it may have several ids. */
async function declarationsOf(registry) {
  const modules = await Promise.all(Object.values(registry).map((load) => load()));
  const declarations = new Set(modules.map((module) => module.default));
  return [...declarations].sort((a, b) => a.ids[0].localeCompare(b.ids[0], 'en'));
}

function describe({ ids, summary, settings, limits = [], departures, errorHop }) {
  const refused = group(settings)
    .tags.filter((note) => note.use === 'refused')
    .map(({ path, when }) => `\`${path}\`${when ? ` (${when})` : ''}`);
  const facts = [
    ...(ids.length > 1 ? [`Also: ${ids.slice(1).join(', ')}.`] : []),
    ...(refused.length > 0 ? [`Refused: ${refused.join(', ')}.`] : []),
    ...limits.map((limit) => `Limit: ${limit}`),
    ...(departures ? [`It [departs from Kettle](departures.md#${ids[0].toLowerCase()}).`] : []),
  ];
  const text = `${summary}${errorHop ? ' It can have an error hop.' : ''}`;
  return [`### ${ids[0]}`, text, facts.map((fact) => `- ${fact}`).join('\n')].join('\n\n');
}

async function page(title, families) {
  const sections = [];
  for (const [family, registry] of Object.entries(families)) {
    const declarations = await declarationsOf(registry);
    sections.push(`## ${family[0].toUpperCase()}${family.slice(1)}`, ...declarations.map(describe));
  }
  return [NOTICE, `# ${title}`, INTRODUCTION, ...sections].join('\n\n');
}

async function departuresPage(kinds) {
  const sections = [];
  for (const [title, families] of kinds) {
    const all = await declarationsOf(Object.assign({}, ...Object.values(families)));
    sections.push(`## ${title}`);
    for (const { ids, departures } of all.filter((one) => one.departures)) {
      sections.push(`### ${ids[0]}`, departures.map((departure) => `- ${departure}`).join('\n'));
    }
  }
  const others = 'Those that hold everywhere are in [Migrating](../migrating.md#departures).';
  return [NOTICE, '# Departures from Kettle', others, ...sections].join('\n\n');
}

/** The text of each page, by its path. */
export async function referencePages() {
  const kinds = { steps: ['Steps', STEP_FAMILIES], entries: ['Job entries', ENTRY_FAMILIES] };
  const texts = {
    steps: await page(...kinds.steps),
    entries: await page(...kinds.entries),
    departures: await departuresPage(Object.values(kinds)),
  };
  const pages = new Map();
  for (const [name, text] of Object.entries(texts)) {
    const filepath = fileURLToPath(new URL(`../docs/reference/${name}.md`, import.meta.url));
    pages.set(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
  }
  return pages;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [file, text] of await referencePages()) fs.writeFileSync(file, text);
}
