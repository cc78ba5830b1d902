import type { StepRegistry } from '../../transformation/declaration.js';

export const webSteps: StepRegistry = {
  ExecProcess: () => import('./exec-process.js'),
  HTTP: () => import('./http-get.js'),
  HTTPPOST: () => import('./http-post.js'),
  Mail: () => import('./mail.js'),
  Rest: () => import('./rest.js'),
  WebServiceAvailable: () => import('./web-service-available.js'),
};
