/** `{{First name}}`, or `{{First name|there}}` with what stands in for an empty cell. */
export const BLANK = /\{\{([^{}|]{1,100})(?:\|([^{}]{0,200}))?\}\}/g

/** "First name", "first_name" and "FirstName" are one column. */
export function columnKey(name: string): string {
  return name.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '')
}

/** One recipient's copy of a template. The card and the sender both go by it. In HTML a value stays text. */
export function fill(template: string, values: Record<string, string>, as: 'text' | 'html' = 'text'): string {
  return template.replaceAll(BLANK, (_, name: string, otherwise = '') => {
    const value = Object.hasOwn(values, columnKey(name)) ? (values[columnKey(name)] ?? '') : ''
    return (as === 'html' ? value.replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`) : value) || otherwise
  })
}
