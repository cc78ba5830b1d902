import { ETL_SCHEDULE } from '../../api/etlschedule.js';
import type { Kind } from '../../api/kind.js';
import { EtlScheduleController } from './controller.js';

export const SCHEDULE_KINDS: Kind[] = [ETL_SCHEDULE];
export const SCHEDULE_CONTROLLERS = [EtlScheduleController];
