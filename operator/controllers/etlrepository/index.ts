import type { Kind } from '../../api/kind.js';
import type { Controller, ControllerContext } from '../controller.js';

export const REPOSITORY_KINDS: Kind[] = [];
export const REPOSITORY_CONTROLLERS: (new (context: ControllerContext) => Controller)[] = [];
