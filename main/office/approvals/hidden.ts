/** Characters that a reader cannot see. Joiners belong in emoji and in the words of some scripts. */
export const HIDDEN =
  /(?<![\p{sc=Arabic}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}])\p{Join_Control}|(?<![\p{Emoji}])(?:\ufe0e|\ufe0f)|(?![\p{Join_Control}\t\n\r]|\ufe0e|\ufe0f)[\p{Default_Ignorable_Code_Point}\p{Cc}]/gu

export function codeOfCharacter(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`
}

/** Spells out each hidden character, so that none can hide text or turn it around on a card. */
export function reveal(text: string): string {
  return text.replaceAll(HIDDEN, (character) => `‹${codeOfCharacter(character)}›`)
}
