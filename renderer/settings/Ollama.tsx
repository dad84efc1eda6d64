import { useMutation, useQuery } from '@tanstack/react-query'
import { api } from '../office/api.ts'
import { Button } from '../ui/Button.tsx'
import { Menu } from '../ui/Menu.tsx'

/** Offers the models of an Ollama that is running, until a local model is chosen. */
export function OllamaOffer() {
  const ollama = useQuery(api.doctor.ollama.queryOptions(undefined, { gcTime: 0 })).data
  const chosen = useQuery(api.models.get.queryOptions()).data?.local
  const choose = useMutation(api.models.setLocal.mutationOptions())
  if (!ollama?.models?.length || chosen !== null) return null
  return (
    <Menu
      items={ollama.models.map((model) => ({
        key: model,
        name: model,
        choose: () => choose.mutate({ local: { url: ollama.url, model } }),
      }))}
    >
      <Button tone="tinted">Ollama is running: choose a model</Button>
    </Menu>
  )
}
