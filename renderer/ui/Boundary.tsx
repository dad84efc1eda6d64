import { QueryErrorResetBoundary } from '@tanstack/react-query'
import { TriangleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Empty } from './Empty.tsx'

type Props = { resetOn?: string; children: ReactNode }

/** Shows why a part could not be drawn, in its place, and tries again when `resetOn` changes. */
export function Boundary(props: Props) {
  return <QueryErrorResetBoundary>{({ reset }) => <Catcher {...props} onReset={reset} />}</QueryErrorResetBoundary>
}

class Catcher extends Component<Props & { onReset: () => void }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error) {
    return { error }
  }

  override componentDidUpdate(before: Props, { error }: { error?: Error }) {
    if (error && before.resetOn !== this.props.resetOn) this.retry()
  }

  retry() {
    this.props.onReset()
    this.setState({ error: undefined })
  }

  override render() {
    if (!this.state.error) return this.props.children
    return (
      <Empty
        icon={TriangleAlert}
        title="This could not be shown"
        action={<Button onClick={() => this.retry()}>Try again</Button>}
      >
        {this.state.error.message}
      </Empty>
    )
  }
}
