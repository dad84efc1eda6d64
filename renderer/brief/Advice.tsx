import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import { api, type Outputs } from '../office/api.ts'
import type { Brief } from '../office/views.ts'
import { Notice } from '../ui/Notice.tsx'

type Advice = Outputs['jobs']['advice']

/** Long enough that a sentence is not remarked on while it is being typed. */
const PAUSE_MS = 900

export function useAdvice(role: string | undefined, brief: Brief): Advice {
  const [settled, setSettled] = useState(brief)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(brief), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [brief])
  const enabled = Boolean(role && settled.goal.trim())
  const { data } = useQuery(
    api.jobs.advice.queryOptions(
      { role: role ?? '', brief: settled },
      { enabled, placeholderData: keepPreviousData, gcTime: 0 },
    ),
  )
  return (enabled && data) || []
}

export function AdviceOn({ advice, about }: { advice: Advice; about: string[] }) {
  return advice
    .filter((one) => about.includes(one.about))
    .map((one) => (
      <Notice
        key={one.about}
        tone={one.about === 'goal' || one.about === 'format' ? 'neutral' : 'warn'}
        className="mt-1.5"
      >
        {one.text}
      </Notice>
    ))
}
