import {
  BookOpen,
  Boxes,
  Calculator,
  ChartLine,
  Compass,
  Glasses,
  Globe,
  Handshake,
  LifeBuoy,
  type LucideIcon,
  Megaphone,
  Newspaper,
  Palette,
  Scale,
  ShieldCheck,
  ShoppingCart,
  SpellCheck,
  Telescope,
  Truck,
  UserRound,
  Wrench,
} from 'lucide-react'

const trades: [RegExp, LucideIcon][] = [
  [/overview/, Glasses],
  [/proofread/, SpellCheck],
  [/review|secur|\bqa\b|audit/, ShieldCheck],
  [/\blead|manager|chief|director|\bceo\b/, Compass],
  [/\bweb|\bsite|\bseo\b/, Globe],
  [/bookkeep|account|financ|invoic/, Calculator],
  [/contract|legal/, Scale],
  [/research/, Telescope],
  [/sales/, Handshake],
  [/support|customer/, LifeBuoy],
  [/news|writer|editor|content/, Newspaper],
  [/market|social/, Megaphone],
  [/purchas|buyer/, ShoppingCart],
  [/stock|inventory/, Boxes],
  [/shipping|logistic/, Truck],
  [/forecast|analy/, ChartLine],
  [/develop|engineer/, Wrench],
  [/catalog|knowledge/, BookOpen],
  [/design/, Palette],
]

/** A picture for a role's trade, guessed from its name, so that cards are told apart at a glance. */
export function roleIcon(name: string) {
  return trades.find(([words]) => words.test(name.toLowerCase()))?.[1] ?? UserRound
}
