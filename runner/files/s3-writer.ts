import type { CompletedPart, S3 } from '@aws-sdk/client-s3';
import { attempt } from './file-errors.js';
import type { FileWriter } from './file-ref.js';

const FIRST_PART_BYTES = 8 * 1024 * 1024;
/** An upload has at most 10,000 parts, so they grow as it goes. */
const PARTS_OF_ONE_SIZE = 1000;

/** S3 shows an object only once its upload is completed, so no temporary name is needed. */
export class S3Writer implements FileWriter {
  readonly #client: S3;
  readonly #object: { Bucket: string; Key: string };
  readonly #url: string;
  readonly #parts: CompletedPart[] = [];
  #held: Buffer[] = [];
  #heldBytes = 0;
  #uploadId?: string;
  #committed = false;

  constructor(client: S3, object: { Bucket: string; Key: string }, url: string) {
    this.#client = client;
    this.#object = object;
    this.#url = url;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.#held.push(Buffer.from(bytes));
    this.#heldBytes += bytes.length;
    const partBytes = FIRST_PART_BYTES * (1 + Math.floor(this.#parts.length / PARTS_OF_ONE_SIZE));
    if (this.#heldBytes >= partBytes) await this.#uploadPart();
  }

  async close(): Promise<void> {
    if (this.#heldBytes > 0) await this.#uploadPart();
  }

  commit(): Promise<void> {
    return attempt('write', this.#url, async () => {
      if (this.#committed) return;
      if (this.#uploadId === undefined) {
        await this.#client.putObject({ ...this.#object, Body: this.#takeHeld() });
      } else {
        await this.close();
        const upload = { UploadId: this.#uploadId, MultipartUpload: { Parts: this.#parts } };
        await this.#client.completeMultipartUpload({ ...this.#object, ...upload });
      }
      this.#committed = true;
    });
  }

  async discard(): Promise<void> {
    const UploadId = this.#uploadId;
    this.#uploadId = undefined;
    if (this.#committed || UploadId === undefined) return;
    await attempt('abandon the upload of', this.#url, () =>
      this.#client.abortMultipartUpload({ ...this.#object, UploadId }),
    );
  }

  #uploadPart(): Promise<void> {
    return attempt('write', this.#url, async () => {
      this.#uploadId ??= (await this.#client.createMultipartUpload(this.#object)).UploadId;
      const PartNumber = this.#parts.length + 1;
      const part = { UploadId: this.#uploadId, PartNumber, Body: this.#takeHeld() };
      const { ETag } = await this.#client.uploadPart({ ...this.#object, ...part });
      this.#parts.push({ ETag, PartNumber });
    });
  }

  #takeHeld(): Buffer {
    const bytes = Buffer.concat(this.#held);
    this.#held = [];
    this.#heldBytes = 0;
    return bytes;
  }
}
