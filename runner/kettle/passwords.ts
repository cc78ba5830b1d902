const PREFIX = 'Encrypted ';

/** Kettle only obscures a password: it is this number, XORed with the password's bytes. */
const SEED = 933910847463829827159347601486730416058n;

/** A password as Kettle stores it, with its prefix. */
export function encryptPassword(password: string): string {
  const bytes = Buffer.from(password);
  if (bytes.length === 0) return PREFIX;
  const number = BigInt.asIntN(bytes.length * 8, BigInt(`0x${bytes.toString('hex')}`));
  return PREFIX + (number ^ SEED).toString(16);
}

/** Text without the prefix is a plain password. As in Kettle, a malformed one is empty. */
export function decryptPassword(stored: string): string {
  if (!stored.startsWith(PREFIX)) return stored;
  const [, sign, digits] = /^(-?)([\da-f]+)$/i.exec(stored.slice(PREFIX.length).trim()) ?? [];
  if (digits === undefined) return '';
  const number = ((sign ? -1n : 1n) * BigInt(`0x${digits}`)) ^ SEED;
  const size = ((number < 0n ? ~number : number).toString(2).length >> 3) + 1;
  const hex = BigInt.asUintN(size * 8, number).toString(16);
  return Buffer.from(hex.padStart(size * 2, '0'), 'hex').toString();
}
