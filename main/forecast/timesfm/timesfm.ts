import { setImmediate } from 'node:timers/promises'
import type { Model, Prediction, Question } from '../model.ts'
import { decode, type Network } from './decode.ts'
import { chooseDevice, type DeviceChoice } from './devices.ts'

export async function openTimesfm(folder: string, choice: DeviceChoice): Promise<Model> {
  const { network, device, passedOver } = await chooseDevice(folder, choice)
  return { model: 'timesfm', device, passedOver, predict: batched(network) }
}

/** Questions that arrive together, or while the network is busy, go through it together. */
export function batched(network: Network): Model['predict'] {
  let busy: Promise<unknown> = Promise.resolve()
  let filling: { questions: Question[]; answers: Promise<Prediction[]> } | undefined

  return async (questions) => {
    if (!filling) {
      const batch: Question[] = []
      const answers = busy.then(async () => {
        await setImmediate()
        filling = undefined
        return decode(network, batch)
      })
      busy = answers.catch(() => {})
      filling = { questions: batch, answers }
    }
    const start = filling.questions.length
    filling.questions.push(...questions)
    return (await filling.answers).slice(start, start + questions.length)
  }
}
