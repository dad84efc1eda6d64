import { GitBranch, Globe, type LucideIcon, Mail, Plug, Send, Wrench } from 'lucide-react'

const icons: Record<string, LucideIcon> = {
  'email.send': Mail,
  'files.publish': Globe,
  'git.push': GitBranch,
  'http.request': Send,
  'mcp.call': Plug,
}

export function actionIcon(kind: string) {
  return icons[kind] ?? Wrench
}
