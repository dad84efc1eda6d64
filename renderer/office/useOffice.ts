import { useSuspenseQuery } from '@tanstack/react-query'
import { api } from './api.ts'

export function useOffice() {
  return useSuspenseQuery(api.office.status.queryOptions()).data
}

export function useRoles() {
  return useSuspenseQuery(api.roles.list.queryOptions()).data
}
