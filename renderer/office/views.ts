// What the office's API returns, by the names that the screens use.
import type { Outputs } from './api.ts'

export type Role = Outputs['roles']['list'][number]
export type PersonnelFile = Outputs['roles']['get']
export type Draft = Outputs['drafts']['list'][number]
export type Brief = Draft['brief']
export type Job = Outputs['jobs']['list'][number]
export type Letter = Outputs['letters']['get']
export type Question = Outputs['questions']['list'][number]
export type Approval = Outputs['approvals']['open'][number]
export type ApprovalDetail = Outputs['approvals']['get']
export type Today = Outputs['overview']['today']
