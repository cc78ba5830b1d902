import type { EntryRegistry } from '../../job/declaration.js';

export const webEntries: EntryRegistry = {
  HTTP: () => import('./http.js'),
  MAIL: () => import('./mail.js'),
  SFTP: () => import('./sftp-get.js'),
  SFTPPUT: () => import('./sftp-put.js'),
};
