/** Control characters, line separators, the marks that turn text round, and what XML forbids. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Text that a terminal shows and does not obey: an escape character becomes the four characters \x1b. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });

export const quoted = (text: string): string => `"${printable(text).replaceAll('"', '""')}"`;

/** A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. */
export const defused = (text: string): string => (/^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text);

export const spreadsheetText = (text: string): string => quoted(defused(text));

export const xmlText = (text: string): string =>
  printable(text).replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
