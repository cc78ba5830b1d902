import { XmlDocument, XmlElement } from 'libxml2-wasm';
import { failed, locate } from '../../errors.js';
import { flag, text, type Settings } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileJavaText } from '../../values/java-text.js';
import { quote } from '../../values/text.js';
import { addedField } from '../files/file-details.js';
import { textsOf } from '../files/file-list.js';
import { createEscaper, documentDeclaration, inDomOrder } from './xml/markup.js';
import { createStreamParser } from './xml/stream-parser.js';
import { withXPath, writeNode, xpathLiteral } from './xml/tree.js';

const SETTINGS = {
  resultField: text('valueXMLField'),
  targetStep: text('targetXMLstep'),
  targetField: text('targetXMLfield'),
  sourceStep: text('sourceXMLstep'),
  sourceField: text('sourceXMLfield'),
  path: text('targetXPath'),
  isComplex: flag('complexJoin'),
  keyField: text('joinCompareField'),
  encoding: text('encoding', 'UTF-8'),
  omitsDeclaration: flag('omitXMLHeader'),
  omitsEmpty: flag('omitNullValues'),
};

export default defineStep({
  ids: ['XMLJoin'],
  summary: "Puts the XML fragments of one stream into the document in another stream's first row.",
  limits: ['The document is held in memory. Processing instructions in it are refused.'],
  settings: SETTINGS,
  infoInputs: ({ targetStep, sourceStep }) => [targetStep, sourceStep],
  needsAllRows: true,
  fields: ({ settings, info, name }) =>
    info(settings.targetStep).append([addedField(settings.resultField, 'String', name)]),
  async run(step) {
    const { targetStep, targetField, encoding, omitsDeclaration, omitsEmpty } = step.settings;
    const target = await step.inputFrom(targetStep).next();
    if (!target) return;
    const document = XmlDocument.create();
    step.run.onClose(() => document.dispose());
    addFragment(document, textsOf(target, targetField)(0), targetField);
    await addSources(step, document);
    const style = { escape: createEscaper('transformer', encoding), order: inDomOrder, omitsEmpty };
    const declaration = omitsDeclaration ? '' : documentDeclaration(encoding);
    const joined = declaration + writeNode(document.root, style);
    step.output.rows(await step.outputLayout()).add([...target.row(0), joined]);
  },
});

async function addSources(step: Step<Settings<typeof SETTINGS>>, document: XmlDocument) {
  const { sourceStep, sourceField, path, isComplex, keyField } = step.settings;
  const fixedParent = isComplex ? undefined : findElement(document, path);
  for await (const batch of step.inputFrom(sourceStep)) {
    const fragmentOf = textsOf(batch, sourceField);
    const parentOf = (row: number) => {
      const index = batch.layout.require(keyField);
      const key = compileJavaText(batch.layout.fields[index].type)(batch.columns[index].get(row));
      if (key === null) throw failed('the value to join on is null', { field: keyField });
      return findElement(document, fillPath(path, key));
    };
    for (let row = 0; row < batch.length; row++) {
      try {
        addFragment(fixedParent ?? parentOf(row), fragmentOf(row), sourceField);
      } catch (error) {
        step.reject(batch, row, error);
      }
    }
  }
}

/** A `?` in quotes takes the key as text, and a bare one takes it as a piece of XPath. */
function fillPath(path: string, key: string): string {
  return path.replace(/'[^']*'|"[^"]*"|\?/g, (part) =>
    part === '?' ? key : xpathLiteral(part.slice(1, -1).replaceAll('?', () => key)),
  );
}

function findElement(document: XmlDocument, path: string): XmlElement {
  const found = withXPath(path, () => document.get(path));
  if (found instanceof XmlElement) return found;
  throw failed(`the XPath ${quote(path)} finds no element in the target document`);
}

/** As in Kettle, namespaces mean nothing here: a prefix is part of a name, and `xmlns` an attribute. */
function addFragment(parent: XmlDocument | XmlElement, xml: string, field: string): void {
  const open: XmlElement[] = [];
  const parser = createStreamParser({ xmlns: false });
  parser.on('opentag', ({ name, attributes }) => {
    const owner = open.at(-1) ?? parent;
    const element = owner instanceof XmlElement ? owner.addElement(name) : owner.createRoot(name);
    for (const [key, value] of Object.entries(attributes)) element.setAttr(key, value);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', (content) => open.at(-1)?.addText(content));
  parser.on('cdata', (content) => open.at(-1)?.addCData(content));
  parser.on('comment', (content) => open.at(-1)?.addComment(content));
  parser.on('processinginstruction', ({ target }) => {
    throw failed(`the processing instruction ${quote(target)} is not supported`);
  });
  try {
    parser.write(xml).close();
  } catch (error) {
    throw locate(error, { field });
  }
}
