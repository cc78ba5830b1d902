import type { StepRegistry } from '../../transformation/declaration.js';

export const formatsSteps: StepRegistry = {
  AddXML: () => import('./add-xml.js'),
  ExcelInput: () => import('./excel-input.js'),
  ExcelOutput: () => import('./excel-output.js'),
  getXMLData: () => import('./get-xml-data.js'),
  JsonInput: () => import('./json-input.js'),
  JsonOutput: () => import('./json-output.js'),
  TypeExitExcelWriterStep: () => import('./excel-writer.js'),
  XMLInputStream: () => import('./xml-input-stream.js'),
  XMLJoin: () => import('./xml-join.js'),
  XMLOutput: () => import('./xml-output.js'),
  XSDValidator: () => import('./xsd-validator.js'),
  XSLT: () => import('./xslt.js'),
};
