import './shell/groupBy.ts'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { queryClient } from './office/api.ts'
import { followOffice } from './office/live.ts'
import { takePairing, takeToken } from './office/token.ts'
import { App } from './shell/App.tsx'
import { followTheme } from './shell/theme.ts'
import './styles.css'

takeToken()
// An address with a new token, opened in a tab that is already here, changes only the hash.
addEventListener('hashchange', () => (takeToken() || location.hash.startsWith('#pair=')) && location.reload())
// A file dropped beside its target would otherwise replace the page.
for (const name of ['dragover', 'drop'] as const) {
  addEventListener(name, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault())
}
followTheme()
void takePairing().finally(followOffice)

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)
