// The program that the watchdog starts when an office has been killed. Each argument is RUN:PID.
import { clearAway } from './processes.ts'

for (const argument of process.argv.slice(2)) {
  const [run = '', pid] = argument.split(':')
  void clearAway(run, Number(pid))
}
