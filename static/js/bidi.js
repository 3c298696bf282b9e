// Isolates right-to-left names in text that a script puts together. campaigns/core/bidi.py does the pages.
const WORD = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}\\u200f\\u202b\\u202e]+";
const NAME = new RegExp(`${WORD}(?:(?:[ \\d'’"\\p{Join_Control}-]+|\\.)${WORD})*`, "gu");

export const isolated = (text) => text.replace(NAME, "\u2068$&\u2069");
