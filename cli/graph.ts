import fs from 'node:fs/promises';
import type { Command } from 'commander';

export function addGraphVerb(program: Command): void {
  program
    .command('graph')
    .description("draw a job or a transformation as SVG, at Spoon's own positions")
    .argument('<file>')
    .option('-o, --output <out.svg>', 'write here instead of to standard output')
    .action(graph);
}

async function graph(file: string, { output }: { output?: string }): Promise<void> {
  const { jobDiagram, transformationDiagram } = await import('../runner/diagram/diagram.js');
  const { drawDiagram } = await import('../runner/diagram/svg.js');
  const read = /\.kjb$/i.test(file) ? jobDiagram : transformationDiagram;
  const svg = drawDiagram(await read(file));
  if (output) await fs.writeFile(output, svg);
  else process.stdout.write(svg);
}
