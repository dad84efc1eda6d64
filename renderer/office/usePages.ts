import { useSuspenseInfiniteQuery } from '@tanstack/react-query'

type Page = { before?: number; limit: number }

/** A list that the office gives newest first, a page at a time. `key` is its tRPC query key, so that it stays live. */
export function usePages<Row extends { seq: number }>(
  key: readonly unknown[],
  limit: number,
  read: (page: Page) => Promise<Row[]>,
) {
  const pages = useSuspenseInfiniteQuery({
    queryKey: [...key, 'pages'],
    queryFn: ({ pageParam }) => read({ before: pageParam, limit }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (rows) => (rows.length === limit ? rows.at(-1)?.seq : undefined),
    // Every kept page is read again after a change, so a long list is not kept once it is left.
    gcTime: 0,
  })
  return {
    rows: pages.data.pages.flat(),
    more: pages.hasNextPage ? () => void pages.fetchNextPage({ cancelRefetch: false }) : undefined,
  }
}
