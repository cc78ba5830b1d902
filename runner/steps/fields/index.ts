import type { StepRegistry } from '../../transformation/declaration.js';

export const fieldsSteps: StepRegistry = {
  CheckSum: () => import('./check-sum.js'),
  CloneRow: () => import('./clone-row.js'),
  ConcatFields: () => import('./concat-fields.js'),
  Delay: () => import('./delay.js'),
  FieldSplitter: () => import('./field-splitter.js'),
  IfNull: () => import('./if-null.js'),
  NullIf: () => import('./null-if.js'),
  NumberRange: () => import('./number-range.js'),
  RandomValue: () => import('./random-value.js'),
  RegexEval: () => import('./regex-eval.js'),
  ReplaceString: () => import('./replace-string.js'),
  SetValueConstant: () => import('./set-value-constant.js'),
  SetValueField: () => import('./set-value-field.js'),
  SplitFieldToRows3: () => import('./split-field-to-rows.js'),
  StepMetastructure: () => import('./step-metastructure.js'),
  StringCut: () => import('./string-cut.js'),
  StringOperations: () => import('./string-operations.js'),
  SystemInfo: () => import('./system-info.js'),
  Validator: () => import('./validator.js'),
  ValueMapper: () => import('./value-mapper.js'),
};
