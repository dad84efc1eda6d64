// A phone may be older than `groupBy`, which came with iOS 17.4 and Chrome 117.
// oxlint-disable-next-line typescript/unbound-method -- it is only looked for
Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Item[]>()
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

Object.groupBy ??= (items, keyOf) => Object.fromEntries(Map.groupBy(items, keyOf)) as never
