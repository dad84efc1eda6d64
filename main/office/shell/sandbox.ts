/** What a program may see and do. Every path is absolute and free of links. */
export interface Confinement {
  /** Out of sight, but for the readable and writable places inside them. The rest of the system is read-only. */
  hidden: string[]
  readable: string[]
  writable: string[]
  /** Read-only, although they lie in a writable place. */
  frozen: string[]
  /** A writable folder that lasts as long as the program, and that no other program sees. */
  scratch: string
  /** The agent door's address, if the program may use it. */
  door?: string | undefined
  /** Whether it may connect to a site: not at all, only at a public address, or at any. */
  reach(site: URL): 'no' | 'public' | 'any'
  /** Some site that it may reach is on this machine. */
  reachesLoopback: boolean
}

export interface Confined {
  command: string[]
  /** The agent door's address as the program sees it. */
  door: string | undefined
  /** Cuts its network. Call it when the program has ended. */
  close(): void
}

export interface Sandbox {
  /** Why programs cannot be confined on this machine, and what to install. */
  problem(): Promise<string | undefined>
  confine(command: string[], confinement: Confinement): Promise<Confined>
}
