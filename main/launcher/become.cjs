// Stands in for execve, which Node 20 and Windows lack: the caller should not be able to tell that there are two
// processes.

// Windows has no signals to pass on: its console gives Ctrl-C to both processes.
/** @type {NodeJS.Signals[]} */
const signals = process.platform === 'win32' ? ['SIGINT'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']

/**
 * Runs a program on this terminal, passes signals on to it, and ends the way it ends.
 * @param {string} program
 * @param {string[]} args
 * @param {{ tied?: boolean }} options `tied`: the program calls `endWithLauncher`.
 */
function become(program, args, { tied = false } = {}) {
  // Listening comes first: a signal between the start and the listening would orphan the child.
  for (const signal of signals) process.on(signal, () => process.platform !== 'win32' && child.kill(signal))
  const child = require('node:child_process').spawn(program, args, {
    stdio: tied ? [0, 1, 2, 'ipc'] : 'inherit',
    env: tied ? { ...process.env, COUNTERSIGN_TIED: '1' } : process.env,
  })
  child.on('exit', (code, signal) => {
    process.exitCode = code ?? 1
    if (!signal) return
    process.removeAllListeners(signal)
    process.kill(process.pid, signal)
  })
}

/** SIGKILL cannot be passed on, so the child watches for its launcher's end of a channel to close. */
function endWithLauncher() {
  if (!process.env.COUNTERSIGN_TIED) return
  delete process.env.COUNTERSIGN_TIED
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.channel?.unref()
}

module.exports = { become, endWithLauncher }
