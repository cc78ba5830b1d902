import { ETL_REPOSITORY } from '../../api/etlrepository.js';
import { EtlRepositoryController } from './controller.js';

export const REPOSITORY_KINDS = [ETL_REPOSITORY];
export const REPOSITORY_CONTROLLERS = [EtlRepositoryController];
