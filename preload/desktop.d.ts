/** The few things that only a window can do. */
export interface Desktop {
  /** Where a dropped or chosen file lies on disk; empty for a file that has no place there. */
  pathForFile(file: File): string
  /** Asks the owner for a folder; undefined if they cancel. */
  chooseFolder(): Promise<string | undefined>
}

declare global {
  interface Window {
    /** Absent in a browser. */
    desktop?: Desktop
  }
}
