import type { Kind } from '../../api/kind.js';
import type { Controller, ControllerContext } from '../controller.js';

export const SCHEDULE_KINDS: Kind[] = [];
export const SCHEDULE_CONTROLLERS: (new (context: ControllerContext) => Controller)[] = [];
