import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import type { RunObjects } from '../transport/control/run-objects.js';
import { REDACTED, type Secrets } from './secrets.js';

const RESERVED = 'samovar:';
const SEALED = `${RESERVED}sealed:v1:`;
const STORED = `${RESERVED}stored:v1:`;
const LONGEST_IN_STATUS = 2048;
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function newSealingKey(): string {
  return randomBytes(32).toString('base64');
}

/** How a value that may be sealed reads in `status.variables`. */
export function displayValue(value: string): string {
  if (value.startsWith(SEALED)) return REDACTED;
  return value.startsWith(STORED) ? '[too long to show]' : value;
}

/** Makes values fit for status: one that holds a secret is encrypted, and a long one is stored. */
export class Sealer {
  readonly #key: Buffer;
  readonly #secrets: Secrets;
  readonly #objects: RunObjects;

  constructor(key: string, secrets: Secrets, objects: RunObjects) {
    this.#key = Buffer.from(key, 'base64');
    this.#secrets = secrets;
    this.#objects = objects;
  }

  async seal(value: string): Promise<string> {
    if (value.length > LONGEST_IN_STATUS) {
      const encrypted = this.encrypt(value);
      const name = `value/${createHash('sha256').update(encrypted).digest('hex').slice(0, 32)}`;
      await this.#objects.put(name, encrypted);
      return STORED + name;
    }
    const isPlain = !this.#secrets.areIn(value) && !value.startsWith(RESERVED);
    return isPlain ? value : SEALED + this.encrypt(value).toString('base64');
  }

  async open(value: string): Promise<string> {
    if (value.startsWith(STORED)) {
      return this.decrypt(await this.#objects.get(value.slice(STORED.length)));
    }
    if (!value.startsWith(SEALED)) return value;
    return this.decrypt(Buffer.from(value.slice(SEALED.length), 'base64'));
  }

  encrypt(text: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  }

  decrypt(bytes: Buffer): string {
    const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = bytes.subarray(NONCE_BYTES, -TAG_BYTES);
    return Buffer.concat([decipher.update(body), decipher.final()]).toString();
  }
}
