import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type Theme = 'system' | 'light' | 'dark'

export const useTheme = create(persist<{ theme: Theme }>(() => ({ theme: 'system' }), { name: 'countersign.theme' }))

export function followTheme() {
  const dark = matchMedia('(prefers-color-scheme: dark)')
  function apply() {
    const { theme } = useTheme.getState()
    document.documentElement.dataset.theme = theme === 'system' ? (dark.matches ? 'dark' : 'light') : theme
  }
  dark.addEventListener('change', apply)
  useTheme.subscribe(apply)
  apply()
}
