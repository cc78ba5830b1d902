import { characterEntitiesHtml4 } from 'character-entities-html4';

const XML_ENTITIES = { quot: '"', amp: '&', lt: '<', gt: '>', apos: "'" };

function compileEscaper(entities: Record<string, string>): (text: string) => string {
  const names = new Map(Object.entries(entities).map(([name, character]) => [character, name]));
  return (text) =>
    text.replace(/["&'<>\x80-\uffff]/g, (character) => {
      const name = names.get(character);
      if (name) return `&${name};`;
      return character === "'" ? character : `&#${character.charCodeAt(0)};`;
    });
}

function compileUnescaper(entities: Record<string, string>): (text: string) => string {
  const characters = new Map(Object.entries(entities));
  return (text) =>
    text.replace(/&(?:(\w+)|#(\d+|x[\da-f]+));/gi, (entity, name?: string, number?: string) => {
      if (name) return characters.get(name) ?? entity;
      const code = Number(`0${number}`);
      return code <= 0xffff ? String.fromCharCode(code) : entity;
    });
}

/** These four follow Commons Lang 2, which Kettle uses: HTML 4, and a number for each UTF-16 unit. */
export const escapeXml = compileEscaper(XML_ENTITIES);
export const unescapeXml = compileUnescaper(XML_ENTITIES);
export const escapeHtml = compileEscaper(characterEntitiesHtml4);
export const unescapeHtml = compileUnescaper(characterEntitiesHtml4);

export function escapeSql(text: string): string {
  return text.replaceAll("'", "''");
}

export function wrapInCdata(text: string): string {
  return `<![CDATA[${text}]]>`;
}

/** Words are runs of letters, digits and underscores. Each letter stays one letter. */
export function initCap(text: string): string {
  return text.replace(/([\p{L}\p{Nd}_])([\p{L}\p{Nd}_]*)/gu, (_, first: string, rest: string) => {
    const lowered = rest.replace(/\p{Lu}/gu, (letter) => [...letter.toLowerCase()][0]);
    return [...first.toUpperCase()][0] + lowered;
  });
}

/** As in Kettle, empty text gives null, here and in `removeDigits`. */
export function keepDigits(text: string): string | null {
  return text === '' ? null : text.replace(/\P{Nd}/gu, '');
}

export function removeDigits(text: string): string | null {
  return text === '' ? null : text.replace(/\p{Nd}/gu, '');
}
