// The set-up steps' programs. They write to standard error only, since standard output belongs to the command.
const { spawnSync } = require('node:child_process')

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} cwd
 * @returns {boolean} whether the program is installed and ended well
 */
function step(program, args, cwd) {
  return spawnSync(program, args, { cwd, stdio: ['ignore', 2, 2] }).status === 0
}

/**
 * @param {string[]} args
 * @param {string} cwd
 */
function npm(args, cwd) {
  // No package needs its install script: the native ones come prebuilt, and onnxruntime's only adds CUDA files.
  // Inside `npm install --global` or `npm pack --dry-run --json`, those flags reach us through the environment.
  const all = [...args, '--global=false', '--dry-run=false', '--json=false', '--loglevel=error', '--ignore-scripts']
  const caller = process.env.npm_execpath
  if (caller?.endsWith('npm-cli.js')) return step(process.execPath, [caller, ...all], cwd)
  return process.platform === 'win32' ? step('cmd', ['/c', 'npm', ...all], cwd) : step('npm', all, cwd)
}

/**
 * @param {string} message
 * @returns {never}
 */
function giveUp(message) {
  console.error(message)
  process.exit(1)
}

module.exports = { giveUp, npm, step }
