import { z } from 'zod'

/** Where a project runs its programs, in place of the system's own sandbox. */
export const containerSchema = z.strictObject({
  image: z
    .string()
    .trim()
    .max(300)
    .regex(/^[a-z\d][\w./:@-]*$/i, 'must be the name of an image, such as python:3.13'),
  /** Without it, Podman if it is installed, else Docker. */
  engine: z.enum(['podman', 'docker']).optional(),
  cpus: z.number().min(0.1).max(1024).default(2),
  memoryMb: z.int().min(64).max(4_194_304).default(2048),
  /** How many of the machine's NVIDIA GPUs it sees. */
  gpus: z.int().min(0).max(64).default(0),
})

export type Container = z.infer<typeof containerSchema>
