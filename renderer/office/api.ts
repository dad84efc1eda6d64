import { MutationCache, onlineManager, QueryClient } from '@tanstack/react-query'
import { createTRPCClient, createWSClient, wsLink } from '@trpc/client'
import type { inferRouterOutputs } from '@trpc/server'
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query'
import type { OwnerRouter } from '../../main/doors/owner/router.ts'
import { tell } from '../ui/Toasts.tsx'
import { keptToken } from './token.ts'

export type Outputs = inferRouterOutputs<OwnerRouter>

const socket = createWSClient({
  url: `${location.origin.replace(/^http/, 'ws')}/trpc`,
  connectionParams: () => ({ token: keptToken() }),
  retryDelayMs: (attempt) => Math.min(250 * 2 ** attempt, 3000),
})

export const client = createTRPCClient<OwnerRouter>({ links: [wsLink({ client: socket })] })

/** For a request whose form shows the refusal itself. Any other failure is told in a toast. */
export const inForm = { meta: { inForm: true } }

export const queryClient = new QueryClient({
  defaultOptions: {
    // The office says when something has changed, so nothing goes stale by the clock.
    queries: { staleTime: Infinity, retry: false },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    // Left in the socket's queue, a decision would be carried out whenever the office came back.
    onMutate() {
      if (!onlineManager.isOnline())
        throw new Error('The office cannot be reached, so nothing was done. Try again once it is back.')
    },
    onError(error, _input, _result, mutation) {
      if (!mutation.meta?.inForm) tell(error.message, { failed: true })
    },
  }),
})

export const api = createTRPCOptionsProxy<OwnerRouter>({ client, queryClient })
