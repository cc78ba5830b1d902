import { encryptPassword } from '../../runner/kettle/passwords.js';
import { usage } from './kettle-flags.js';

export function obfuscate(words: string[]): string {
  const [flag = '', password] = words;
  const form = words.length === 2 ? flag.slice(1).toLowerCase() : '';
  if (form === 'carte') return jettyObfuscation(password);
  if (form !== 'kettle') usage('give -kettle PASSWORD or -carte PASSWORD');
  return /\$\{.*\}|%%.*%%/.test(password) ? password : encryptPassword(password);
}

/** Jetty's OBF form, which pairs each byte with its mirror image in the password. */
function jettyObfuscation(password: string): string {
  const bytes = [...Buffer.from(password)];
  const groups = bytes.map((byte, i) => {
    const mirror = bytes[bytes.length - 1 - i];
    const isAscii = byte < 128 && mirror < 128;
    const code = isAscii ? (127 + byte + mirror) * 256 + 127 + byte - mirror : byte * 256 + mirror;
    return (isAscii ? '' : 'U') + code.toString(36).padStart(4, '0');
  });
  return `OBF:${groups.join('')}`;
}
