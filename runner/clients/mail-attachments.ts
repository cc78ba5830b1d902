import { failed } from '../errors.js';
import type { FileRef } from '../files/file-ref.js';
import { resolveFile } from '../files/resolve.js';
import { expanded, group, list } from '../kettle/settings.js';
import type { RunOptions } from '../options.js';
import type { Logger } from '../telemetry/log.js';
import { readAll } from './read-all.js';

export interface Attachment {
  filename: string;
  content: Buffer;
  /** For an image that the text shows. */
  cid?: string;
}

export const embeddedImages = list(
  'embeddedimages/embeddedimage',
  group({ name: expanded('image_name'), cid: expanded('content_id') }),
);

async function attach(file: FileRef): Promise<Attachment> {
  return { filename: file.name, content: await readAll(await file.read(), file.path) };
}

export async function attachEach(files: FileRef[]): Promise<Attachment[]> {
  const attachments = [];
  for (const file of files) attachments.push(await attach(file));
  return attachments;
}

export async function attachZipped(files: FileRef[], filename: string): Promise<Attachment[]> {
  if (files.length === 0) return [];
  if (filename === '')
    throw failed('the attachments are to be zipped, but the archive has no name');
  const { ZipFile } = await import('yazl');
  const archive = new ZipFile();
  const names = new Set<string>();
  for (const file of files) {
    if (names.has(file.name)) throw failed(`two files for ${filename} are named ${file.name}`);
    names.add(file.name);
  }
  for (const one of await attachEach(files)) archive.addBuffer(one.content, one.filename);
  archive.end();
  const content = await readAll(archive.outputStream as AsyncIterable<Buffer>, filename);
  return [{ filename, content }];
}

/** As in Kettle, a missing image is logged, and the message goes without it. */
export async function attachImages(
  images: ReturnType<typeof embeddedImages.read>,
  options: RunOptions,
  log: Logger,
): Promise<Attachment[]> {
  const attachments = [];
  for (const { name, cid } of images) {
    const file = resolveFile(name, options);
    if ((await file.stat())?.kind === 'file') attachments.push({ ...(await attach(file)), cid });
    else log.error(`the image ${file.path} does not exist`);
  }
  return attachments;
}
