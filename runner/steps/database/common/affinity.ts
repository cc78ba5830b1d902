import type { TransformationModel } from '../../../kettle/transformation.js';
import type { RunOptions } from '../../../options.js';

export const TRANSACTIONS = 'database transactions';

interface Context {
  transformation: TransformationModel;
  options: RunOptions;
}

export function sharesTransactions({ transformation, options }: Context): boolean {
  return options.atomic === true || transformation.element.flag('info/unique_connections');
}

/** A transaction cannot span fragments. */
export function transactionAffinity(context: Context): string[] {
  return sharesTransactions(context) ? [TRANSACTIONS] : [];
}
