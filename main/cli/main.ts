import { Command } from 'commander'
import manifest from '../../package.json' with { type: 'json' }

await new Command('countersign').version(manifest.version).parseAsync()
