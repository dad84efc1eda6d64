import { GitBranch, Globe, Layers, type LucideIcon, Mail, Mails, Plug, Send, Wrench } from 'lucide-react'

const icons: Record<string, LucideIcon> = {
  'email.send': Mail,
  'email.mailing': Mails,
  batch: Layers,
  'files.publish': Globe,
  'git.push': GitBranch,
  'http.request': Send,
  'wordpress.post': Globe,
  'mcp.call': Plug,
}

export function actionIcon(kind: string) {
  return icons[kind] ?? Wrench
}
