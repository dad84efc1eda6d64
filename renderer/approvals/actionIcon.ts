import { GitBranch, Globe, type LucideIcon, Mail, Wrench } from 'lucide-react'

const icons: Record<string, LucideIcon> = { 'email.send': Mail, 'files.publish': Globe, 'git.push': GitBranch }

export function actionIcon(kind: string) {
  return icons[kind] ?? Wrench
}
